#import <objc/NSObject.h>
#import <objc/runtime.h>

#include <stdio.h>

@interface Person : NSObject {
  @public
    id name;
    int age;
}
@end

@implementation Person
@end

@interface Pooled : NSObject
@end

@implementation Pooled
+ (instancetype)allocWithZone:(struct _NSZone *)zone {
    puts("+[Pooled allocWithZone:] runs");
    return [super allocWithZone:zone];
}
@end

int main(void) {
    Person *first = [Person alloc];
    Person *second = [Person alloc];
    NSObject *root = [NSObject alloc];
    first->age = 36;
    [Pooled class];
    id pooled = [Pooled alloc];
    id roomy = class_createInstance([Person class], 20);
    return !(first && second && root && pooled && roomy);
}
