// bench: -fno-objc-arc
// An editor in the old style: counts by hand, autoreleased results, a singleton that overrides
// counting, commands that can be undone, and a chain of responders.
#import <objc/NSObject.h>
#include <string.h>
#include "measure.h"

@interface Style : NSObject
@property(nonatomic) int weight;
@end
@implementation Style
@end

@interface PlainStyle : Style
@end
@implementation PlainStyle
+ (id)shared {
    static id shared;
    if (!shared) shared = [[self alloc] init];
    return shared;
}
- (id)retain { return self; }
- (oneway void)release {}
@end

@interface Line : NSObject {
    char _text[40];
}
@property(nonatomic, readonly) int length;
@property(nonatomic, retain) Style *style;
@property(nonatomic, retain) Line *next;
@property(nonatomic, assign) Line *previous;
@end
@implementation Line
+ (id)line { return [[[self alloc] init] autorelease]; }
- (id)init {
    if ((self = [super init])) self.style = [PlainStyle shared];
    return self;
}
- (void)dealloc {
    [_style release];
    [_next release];
    [super dealloc];
}
- (BOOL)isFull { return _length == sizeof _text; }
- (char)characterAt:(int)index { return _text[index]; }
- (void)append:(char)character { _text[_length++] = character; }
- (void)removeLast { _length--; }
- (int)width {
    int width = 0;
    for (int i = 0; i < self.length; i++) width += ([self characterAt:i] == 'm' ? 3 : 2) + self.style.weight;
    return width;
}
@end

@interface Responder : NSObject
@property(nonatomic, assign) Responder *nextResponder;
@end
@implementation Responder
- (void)keyDown:(char)key { [self.nextResponder keyDown:key]; }
@end

@interface Document : Responder
@property(nonatomic, retain) Line *first;
@property(nonatomic, assign) Line *last;
@end

@interface Command : NSObject
@property(nonatomic, retain) Command *earlier;
@property(nonatomic) char key;
@end
@implementation Command
+ (id)commandWithKey:(char)key {
    Command *command = [[self alloc] init];
    command.key = key;
    return [command autorelease];
}
- (void)dealloc {
    [_earlier release];
    [super dealloc];
}
- (void)applyTo:(Document *)document { [document.last append:self.key]; }
- (void)revert:(Document *)document { [document.last removeLast]; }
@end

@interface BreakCommand : Command
@end
@implementation BreakCommand
- (void)applyTo:(Document *)document {
    Line *line = [Line line];
    line.previous = document.last;
    document.last.next = line;
    document.last = line;
}
- (void)revert:(Document *)document {
    document.last = document.last.previous;
    document.last.next = nil;
}
@end

@interface StyleCommand : Command
@property(nonatomic, retain) Style *replaced;
@end
@implementation StyleCommand
- (void)dealloc {
    [_replaced release];
    [super dealloc];
}
- (void)applyTo:(Document *)document {
    Style *bolder = [[Style alloc] init];
    bolder.weight = document.last.style.weight + 1;
    self.replaced = document.last.style;
    document.last.style = bolder;
    [bolder release];
}
- (void)revert:(Document *)document { document.last.style = self.replaced; }
@end

@implementation Document {
    Command *_history;
}
- (id)init {
    if ((self = [super init])) _last = self.first = [Line line];
    return self;
}
- (void)dealloc {
    while (_history) [self forget];
    [_first release];
    [super dealloc];
}
- (void)forget {
    Command *latest = _history;
    _history = [latest.earlier retain];
    [latest release];
}
- (void)perform:(Command *)command {
    [command applyTo:self];
    command.earlier = _history;
    [_history release];
    _history = [command retain];
}
- (void)keyDown:(char)key {
    if (key == '<') {
        [_history revert:self];
        [self forget];
    } else if (key == '*') {
        [self perform:[StyleCommand commandWithKey:key]];
    } else {
        [self perform:[key == '\n' || [self.last isFull] ? [BreakCommand class] : [Command class] commandWithKey:key]];
    }
}
- (int)widest {
    int widest = 0;
    for (Line *line = self.first; line; line = line.next)
        if ([line width] > widest) widest = [line width];
    return widest;
}
@end

static uint64_t edit(void) {
    static const char keys[] = "the mime came home<<<*\n";
    Document *document = [[Document alloc] init];
    Responder *window = [[Responder new] autorelease], *view = [[Responder new] autorelease];
    view.nextResponder = window;
    window.nextResponder = document;
    uint32_t seed = 5;
    uint64_t sum = 0;
    for (int burst = 0; burst < 20; burst++) @autoreleasepool {
        for (int i = 0; i < 50; i++) [view keyDown:keys[next_random(&seed) % strlen(keys)]];
        sum = mix(sum, [document widest]);
    }
    [document release];
    return sum;
}

int main(void) { return measure("text_editor", edit, 0xf1e28f869d4232c3); }
