// A block and its __block variable leave the stack. Compile it with -fno-objc-arc.
#include <Block.h>
#import <objc/runtime.h>
#include <stdio.h>

typedef int (^Counter)(void);

static Counter makeCounter(void) {
    __block int count = 0;
    Counter onStack = ^{ return ++count; };
    puts(object_getClassName(onStack));
    return Block_copy(onStack);
}

int main(void) {
    Counter constant = ^{ return 42; };
    puts(object_getClassName(Block_copy(constant)));
    Counter counter = makeCounter();
    puts(object_getClassName(counter));
    Counter same = Block_copy(counter);
    printf("%d\n", counter() + same());
    Block_release(same);
    Block_release(counter);
}
