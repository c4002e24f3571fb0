// Nothing catches an exception. The handler sees it first.
#include "../check.h"

#include <objc/objc-exception.h>

CLASS(Mishap, NSObject)
CLASS(Other, NSObject)

static void handler(id exception) {
    fprintf(stderr, "handler saw %s\n", object_getClassName(exception));
}

int main(void) {
    objc_setUncaughtExceptionHandler(handler);
    @try {
        @throw [Mishap new];
    } @catch (Other *other) {}
}
