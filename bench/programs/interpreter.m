// A tree-walking interpreter with closures: many node classes behind one selector, boxed values,
// a shared table that +initialize fills, and an exception for a run-time error.
#import <objc/NSObject.h>
#include <stdlib.h>
#include <string.h>
#include "measure.h"

@class Scope, Node;

@interface Datum : NSObject
- (long)integer;
- (BOOL)isTrue;
- (Datum *)applyTo:(Datum *)argument;
@end

@interface Failure : NSObject
@property(nonatomic, strong) Datum *culprit;
@end
@implementation Failure
+ (instancetype)failureWithCulprit:(Datum *)culprit {
    Failure *failure = [self new];
    failure.culprit = culprit;
    return failure;
}
@end

@implementation Datum
- (long)integer { @throw [Failure failureWithCulprit:self]; }
- (BOOL)isTrue { return YES; }
- (Datum *)applyTo:(Datum *)argument { @throw [Failure failureWithCulprit:self]; }
@end

@interface Integer : Datum
@property(nonatomic) long integer;
@end
@implementation Integer
static Integer *small[16];
+ (void)initialize {
    for (int i = 0; i < 16; i++) (small[i] = [self new]).integer = i;
}
+ (Integer *)with:(long)value {
    if (value >= 0 && value < 16) return small[value];
    Integer *boxed = [[self alloc] init];
    boxed.integer = value;
    return boxed;
}
- (BOOL)isTrue { return self.integer != 0; }
@end

@interface Pair : Datum
@property(nonatomic, strong) Datum *head, *tail;
@end
@implementation Pair
@end

@interface Scope : NSObject
@property(nonatomic, readonly) char name;
@property(nonatomic, strong) Datum *value;
@property(nonatomic, strong, readonly) Scope *outer;
@end
@implementation Scope
- (instancetype)initWithName:(char)name value:(Datum *)value outer:(Scope *)outer {
    if ((self = [super init])) _name = name, _value = value, _outer = outer;
    return self;
}
- (Datum *)valueOf:(char)name {
    for (Scope *scope = self; scope; scope = scope.outer)
        if (scope.name == name) return scope.value;
    return nil;
}
@end

@interface Node : NSObject
@property(nonatomic) char name;
@property(nonatomic, strong) Node *first, *second, *third;
- (Datum *)evaluateIn:(Scope *)scope;
@end
@implementation Node
+ (int)arity { return 2; }
- (Datum *)evaluateIn:(Scope *)scope { return nil; }
@end

@interface Closure : Datum
@property(nonatomic, strong) Node *lambda;
@property(nonatomic, strong) Scope *scope;
@end
@implementation Closure
- (Datum *)applyTo:(Datum *)argument {
    Scope *inner = [[Scope alloc] initWithName:self.lambda.name value:argument outer:self.scope];
    return [self.lambda.first evaluateIn:inner];
}
@end

@interface Literal : Node
@property(nonatomic, strong) Datum *datum;
@end
@implementation Literal
- (Datum *)evaluateIn:(Scope *)scope { return self.datum; }
@end

@interface Variable : Node
@end
@implementation Variable
- (Datum *)evaluateIn:(Scope *)scope { return [scope valueOf:self.name]; }
@end

@interface Arithmetic : Node
@end
@implementation Arithmetic
- (long)combine:(long)a with:(long)b { return a + b; }
- (Datum *)evaluateIn:(Scope *)scope {
    long a = [self.first evaluateIn:scope].integer, b = [self.second evaluateIn:scope].integer;
    return [Integer with:[self combine:a with:b]];
}
@end

@interface Difference : Arithmetic
@end
@implementation Difference
- (long)combine:(long)a with:(long)b { return a - b; }
@end

@interface Product : Arithmetic
@end
@implementation Product
- (long)combine:(long)a with:(long)b { return a * b; }
@end

@interface Less : Arithmetic
@end
@implementation Less
- (long)combine:(long)a with:(long)b { return a < b; }
@end

@interface Choice : Node
@end
@implementation Choice
+ (int)arity { return 3; }
- (Datum *)evaluateIn:(Scope *)scope {
    return [[self.first evaluateIn:scope].isTrue ? self.second : self.third evaluateIn:scope];
}
@end

@interface Lambda : Node
@end
@implementation Lambda
+ (int)arity { return 1; }
- (Datum *)evaluateIn:(Scope *)scope {
    Closure *closure = [Closure new];
    closure.lambda = self;
    closure.scope = scope;
    return closure;
}
@end

@interface Application : Node
@end
@implementation Application
- (Datum *)evaluateIn:(Scope *)scope {
    return [[self.first evaluateIn:scope] applyTo:[self.second evaluateIn:scope]];
}
@end

@interface Definition : Node
@end
@implementation Definition
- (Datum *)evaluateIn:(Scope *)outer {
    Scope *scope = [[Scope alloc] initWithName:self.name value:nil outer:outer];
    scope.value = [self.first evaluateIn:scope];
    Datum *result = [self.second evaluateIn:scope];
    scope.value = nil;
    return result;
}
@end

@interface Construction : Node
@end
@implementation Construction
- (Datum *)evaluateIn:(Scope *)scope {
    Pair *pair = [Pair new];
    pair.head = [self.first evaluateIn:scope];
    pair.tail = [self.second evaluateIn:scope];
    return pair;
}
@end

@interface Part : Node
@end
@implementation Part
+ (int)arity { return 1; }
- (Datum *)evaluateIn:(Scope *)scope {
    Datum *whole = [self.first evaluateIn:scope];
    if (![whole isKindOfClass:[Pair class]]) @throw [Failure failureWithCulprit:whole];
    return self.name == 'h' ? ((Pair *)whole).head : ((Pair *)whole).tail;
}
@end

// Prefix notation. A name follows each of \ = and . directly.
static Node *parse(const char **text) {
    while (**text == ' ') ++*text;
    if (**text >= '0' && **text <= '9') {
        Literal *literal = [Literal new];
        literal.datum = [Integer with:strtol(*text, (char **)text, 10)];
        return literal;
    }
    char mark = *(*text)++;
    Class kinds[] = {Arithmetic.class, Difference.class,   Product.class, Less.class,       Choice.class,
                     Application.class, Construction.class, Lambda.class,  Definition.class, Part.class};
    const char *marks = "+-*<?@:\\=.", *found = strchr(marks, mark);
    Class kind = found ? kinds[found - marks] : [Variable class];
    Node *node = [kind new];
    node.name = found && found - marks >= 7 ? *(*text)++ : mark;
    if (!found) return node;
    node.first = parse(text);
    if ([kind arity] > 1) node.second = parse(text);
    if ([kind arity] > 2) node.third = parse(text);
    return node;
}

static uint64_t interpret(void) {
    static const char *const sources[] = {
        "=f \\n ? < n 2 n + @ f - n 1 @ f - n 2 @ f 12",
        "=r \\n ? n : * n n @ r - n 1 0 =m \\g \\l ? l : @ g .h l @ @ m g .t l 0 "
        "=s \\l ? l + .h l @ s .t l 0 @ s @ @ m \\x + x 100 @ r 60",
        "+ 1 .h 5",
    };
    uint64_t sum = 0;
    for (int i = 0; i < 3; i++) @autoreleasepool {
        const char *text = sources[i];
        @try {
            sum = mix(sum, [parse(&text) evaluateIn:nil].integer);
        } @catch (Failure *failure) {
            sum = mix(sum, failure.culprit.integer);
        }
    }
    return sum;
}

int main(void) { return measure("interpreter", interpret, 0x9dffe805177d509e); }
