// Counted sets are equal only when each member has the same count in both.
#import <Foundation/Foundation.h>

static NSCountedSet *letters(NSString *word) {
    NSCountedSet *bag = [NSCountedSet set];
    for (NSUInteger i = 0; i < word.length; i++) [bag addObject:@([word characterAtIndex:i])];
    return bag;
}

int main(void) {
    @autoreleasepool {
        printf("listen, silent: %d\n", [letters(@"listen") isEqualToSet:letters(@"silent")]);
        printf("moon, mono: %d\n", [letters(@"moon") isEqualToSet:letters(@"mono")]);
        printf("moon, noom with an extra m: %d\n",
               [letters(@"moon") isEqualToSet:letters(@"noomm")]);
        printf("the same by isEqual: %d\n", [letters(@"moon") isEqual:letters(@"noomm")]);
        NSSet *plain = [NSSet setWithArray:letters(@"mon").allObjects];
        printf("mon, plain: %d\n", [letters(@"mon") isEqualToSet:plain]);
        printf("moon, plain: %d\n", [letters(@"moon") isEqualToSet:plain]);
        printf("plain, moon: %d\n", [plain isEqualToSet:letters(@"moon")]);
    }
}
