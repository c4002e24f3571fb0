// Two classes claim one tag.
#include "../check.h"

int main(void) {
    _objc_registerTaggedPointerClass(3, newClass([NSObject class], "First"));
    _objc_registerTaggedPointerClass(3, newClass([NSObject class], "Second"));
}
