// A weak reference is listed, read, and set to nil when its object dies.
#import <objc/NSObject.h>
#include <stdio.h>

@interface Person : NSObject
@end

static __weak Person *watcher;

@implementation Person
- (void)dealloc {
    puts(watcher ? "in dealloc it is still there" : "in dealloc it already reads as nil");
}
@end

int main(void) {
    Person *person = [Person new];
    watcher = person;
    { __weak Person *passing = person; }
    puts(watcher ? "it is there" : "it is nil");
    person = nil;
    puts(watcher ? "it is there" : "it is nil");
}
