#import "Base.h"
#import <objc/runtime.h>

#include <malloc/malloc.h>
#include <stdio.h>

@interface Derived : Base {
    char early;
    int middle;
    short late;
}
@end

@implementation Derived
@end

int main(void) {
    Derived *object = [Derived new];
    printf("%td %zu %zu\n", ivar_getOffset(class_getInstanceVariable([Derived class], "late")),
           class_getInstanceSize([Derived class]), malloc_size((__bridge void *)object));
}
