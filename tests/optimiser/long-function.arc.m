// run: -fwhole-program=threads
// The slow path of an inlined retain may lie further away than a short branch reaches.
#import <objc/NSObject.h>
#include <stdio.h>

@interface Link : NSObject
@end
@implementation Link
@end

static id kept[512];
static volatile int next;

#define FOUR(step) step step step step

int main(void) {
    id link = [Link new];
    FOUR(FOUR(FOUR(FOUR(kept[next++] = link; kept[next++] = kept[0];))))
    printf("%d\n", kept[511] == link ? next : 0);
}
