// The last release of an object that the heap never gave out.
#include "../check.h"

int main(void) {
    _Alignas(16) char bytes[16] = {0};
    [objc_constructInstance([NSObject class], bytes) release];
}
