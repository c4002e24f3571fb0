// A second class of one name is reported, and the first keeps the name.
#include "../check.h"

int main(void) {
    Class first = objc_allocateClassPair([NSObject class], "Twin", 0),
          second = objc_allocateClassPair([NSObject class], "Twin", 0);
    objc_registerClassPair(first);
    objc_registerClassPair(second);
    if (objc_getClass("Twin") == first) fputs("the first keeps the name\n", stderr);
    return 1; // only a failing program has its stderr read
}
