// A program that does not use Foundation has none of it to load.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <stdio.h>

int main(void) {
    printf("NSString: %s\n", class_getName(objc_getClass("NSString")));
    printf("valueForKey: %d\n", [NSObject instancesRespondToSelector:@selector(valueForKey:)]);
}
