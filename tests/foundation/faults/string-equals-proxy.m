// A proxy for a string is equal to that string, whichever of the two is asked.
#import <Foundation/Foundation.h>

@interface StandIn : NSProxy {
  @public
    id real;
}
@end
@implementation StandIn
- (BOOL)isEqual:(id)other {
    return [real isEqual:other];
}
- (NSUInteger)hash {
    return [real hash];
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)name {
    return [real methodSignatureForSelector:name];
}
- (void)forwardInvocation:(NSInvocation *)call {
    [call invokeWithTarget:real];
}
@end

int main(void) {
    @autoreleasepool {
        NSString *word = @"harbour lights";
        StandIn *standIn = [StandIn alloc];
        standIn->real = word;
        id proxy = standIn;
        printf("proxy asked: %d %d\n", [proxy isEqual:word], [proxy isEqualToString:word]);
        printf("string asked: %d %d\n", [word isEqual:proxy], [word isEqualToString:proxy]);
        printf("order: %ld\n", (long)[word compare:proxy]);
    }
}
