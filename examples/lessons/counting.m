// An object's count, from its birth to its death. Compile it with -fno-objc-arc.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <stdio.h>

@interface Pet : NSObject
@end

@implementation Pet
- (void)dealloc {
    puts("-[Pet dealloc] runs");
    [super dealloc];
}
@end

@interface Collar : NSObject
@end

@implementation Collar
@end

int main(void) {
    static char key;
    Pet *pet = [Pet new];
    Collar *collar = [Collar new];
    objc_setAssociatedObject(pet, &key, collar, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [collar release];
    [pet retain];
    [pet release];
    [pet release];
}
