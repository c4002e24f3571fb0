#import <objc/NSObject.h>
#import <objc/runtime.h>

#include <Block.h>
#include <malloc/malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

@interface Node : NSObject {
  @public
    id plain;
    char tag[8];
}
@property(retain) id next;
@property(assign) id back;
@property(copy) void (^action)(void);
@end

@implementation Node
- (void)dealloc {
    [_next release];
    [_action release];
    [super dealloc];
}
@end

@interface Tag : NSObject {
  @public
    char text[16];
}
@end

@implementation Tag
@end

static Node *freedNode(void) {
    Node *node = [Node new]; // allocated
    [node release];          // freed
    return node;
}

static void *holdForever(void *unused) {
    Node *node = [Node new];
    sleep(1000);
    return node;
}

static Node *singleton;
static __weak Node *watcher;

@interface Faults : NSObject
@end

@implementation Faults
+ (void)message {
    Node *node = freedNode();
    [[Node new] release]; // would take the same block
    [node next];
}
+ (void)releaseFreed {
    [freedNode() release];
}
+ (void)retainFreed {
    [freedNode() retain];
}
+ (void)weakFreed {
    watcher = freedNode();
}
+ (void)drain {
    @autoreleasepool {
        [[[Node new] autorelease] release];
    }
}
+ (void)callBlock {
    int captured = 1;
    int (^block)(void) = Block_copy(^{ return captured; });
    Block_release(block);
    block();
}
+ (void)disposeTwice {
    object_dispose(freedNode());
}
+ (void)freeTwice {
    void *volatile first = malloc(40), *volatile second = malloc(40);
    free(first);
    free(second);
    free(first);
}
+ (void)writeFreed {
    freedNode()->tag[0] = 1;
}
+ (void)overrunObject {
    Tag *tag = [Tag new];
    const char *volatile sixteen = "0123456789abcdef";
    strcpy(tag->text, sixteen);
    [tag release];
}
+ (void)overrunMalloc {
    char *volatile bytes = realloc(malloc(5), 32);
    bytes[32] = 0;
}
+ (void)leak {
    for (int i = 0; i < 3; i++) {
        Node *node = [Node new]; // leaked
        @autoreleasepool {
            watcher = [[node retain] autorelease];
        }
    }
    Node *parent = [Node new], *child = [Node new];
    parent.next = child;
    child.back = parent;
    [child release];
}
+ (void)cycles {
    Node *a = [Node new], *b = [Node new], *c = [Node new], *d = [Node new], *e = [Node new];
    a.next = b;
    b.next = a;
    c.action = ^{ [c next]; };
    objc_setAssociatedObject(d, "", d, OBJC_ASSOCIATION_RETAIN);
    e->plain = [e retain];
    [a release], [b release], [c release], [d release], [e release];
}
+ (void)sound {
    singleton = [Node new];
    singleton.next = singleton;
    objc_setAssociatedObject(singleton, "", [[Tag new] autorelease], OBJC_ASSOCIATION_RETAIN);
    objc_setAssociatedObject(self, "", [[Tag new] autorelease], OBJC_ASSOCIATION_RETAIN);
    Node *captured = [[Node new] autorelease];
    imp_implementationWithBlock(^{ return captured; });
    char *bytes = malloc(5);
    memset(bytes, 1, malloc_size(bytes));
    free(bytes);
    pthread_t thread;
    pthread_create(&thread, NULL, holdForever, NULL);
    usleep(100000);
}
+ (void)exitHolding {
    Node *node = [Node new];
    exit(node.next != nil);
}
@end

int main(int argc, char **argv) {
    @autoreleasepool {
        [Faults performSelector:sel_registerName(argv[1])];
    }
}
