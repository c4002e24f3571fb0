// run: --cores 1
// An atomic getter's overridden retain is blocked on a thread, and a handler asks for the property.
#include <bare/interrupts.h>
#import <objc/NSObject.h>
#include <unistd.h>

@interface Holder : NSObject
@property(atomic, retain) id value;
@end
@implementation Holder
@end

static Holder *holder;
static void get(void *unused) { (void)holder.value; }

@interface Sleepy : NSObject
@end
@implementation Sleepy
- (id)retain {
    if (holder) bare_timer_after(1000, get, NULL), pause();
    return [super retain];
}
@end

int main(void) {
    Holder *made = [Holder new];
    made.value = [Sleepy new];
    holder = made;
    get(NULL);
}
