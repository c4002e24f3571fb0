// A subclass that has only the primitives gets all the other methods. Each wraps a real one.
#import "check.h"

#define WRAPS(Name, Super) \
    @interface Name : Super \
    @property(retain) Super *inner; \
    @end \
    @implementation Name \
    -(instancetype)init { \
        if ((self = [super init])) self.inner = POOLED([Super new]); \
        return self; \
    } \
    -(void)dealloc { \
        self.inner = nil; \
        SUPER_DEALLOC; \
    }

// clang-format off
WRAPS(Text, NSMutableString)
- (NSUInteger)length { return _inner.length; }
- (unichar)characterAtIndex:(NSUInteger)index { return [_inner characterAtIndex:index]; }
- (void)replaceCharactersInRange:(NSRange)range withString:(NSString *)text {
    [_inner replaceCharactersInRange:range withString:text];
}
@end

WRAPS(Map, NSMutableDictionary)
- (NSUInteger)count { return _inner.count; }
- (id)objectForKey:(id)key { return _inner[key]; }
- (NSEnumerator *)keyEnumerator { return _inner.keyEnumerator; }
- (void)setObject:(id)object forKey:(id<NSCopying>)key { _inner[key] = object; }
- (void)removeObjectForKey:(id)key { _inner[key] = nil; }
@end

WRAPS(Bag, NSMutableSet)
- (NSUInteger)count { return _inner.count; }
- (id)member:(id)object { return [_inner member:object]; }
- (NSEnumerator *)objectEnumerator { return _inner.objectEnumerator; }
- (void)addObject:(id)object { [_inner addObject:object]; }
- (void)removeObject:(id)object { [_inner removeObject:object]; }
@end

@interface Answer : NSNumber
@end
@implementation Answer
- (const char *)objCType { return @encode(int); }
- (void)getValue:(void *)value { *(int *)value = 42; }
@end

@interface Hollow : NSArray
@end
@implementation Hollow
@end
// clang-format on

static void test(void) {
    Text *text = [Text stringWithFormat:@"%d", 1];
    [text appendFormat:@"%@", text];
    [text insertString:@"x" atIndex:0];
    CHECK([text isKindOfClass:[Text class]] && [text.uppercaseString isEqual:@"X11"]);

    Map *map = [Map dictionaryWithDictionary:@{@"a" : @1}];
    map[@"b"] = @2;
    map[@"a"] = nil;
    PRINTS("{\n    b = 2;\n}", map);
    [map removeAllObjects];
    CHECK([map isKindOfClass:[Map class]] && map.count == 0);

    Bag *bag = [Bag setWithObjects:@1, @2, nil];
    [bag intersectSet:[NSSet setWithObject:@2]];
    for (id member in bag) PRINTS("2", member);
    CHECK([bag isKindOfClass:[Bag class]] && [bag isEqual:[NSSet setWithObject:bag.anyObject]]);

    Answer *answer = POOLED([Answer new]);
    CHECK(answer.doubleValue == 42 && [@{@42 : @YES}[answer] boolValue] && [@42 isEqual:answer]);

    RAISES(NSInvalidArgumentException, (void)[POOLED([Hollow new]) lastObject]);
    RAISES(NSInvalidArgumentException, [Hollow arrayWithObject:@1]);
}
