// Something small to look inside:  bare-objc run --trace alloc examples/person.m
#import <objc/NSObject.h>

@interface Person : NSObject {
    id name;
    int age;
}
@end

@implementation Person
@end

int main(void) {
    Person *first = [Person alloc];
    Person *second = [Person alloc];
    NSObject *root = [NSObject alloc];
    return 0;
}
