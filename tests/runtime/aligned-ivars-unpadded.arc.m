// An ivar gets the alignment that it asks for, though no padding shows that it has asked.
#import <objc/NSObject.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    alignas(128) char byte;
} Page;

#define CLASS(Name, Superclass, alignment, ...) \
    @interface Name : Superclass \
    @end \
    @implementation Name { \
        __VA_ARGS__; \
    } \
    -(BOOL)isAligned { \
        volatile uintptr_t address = (uintptr_t)&né; \
        return address % alignment == 0; \
    } \
    @end

CLASS(Line, NSObject, 64, char before[56]; _Alignas(64) char né)
CLASS(Attributed, NSObject, 32, char before[24]; char né __attribute__((aligned(32))))
CLASS(ByType, NSObject, 128, char before[120]; alignas(Page) char né)

// Its subclass is laid out before this ivar is known, and so slides.
@interface Grown : NSObject
@end
CLASS(Slid, Grown, 16, char before[8]; alignas(16) char né)
@implementation Grown {
    long hidden;
}
@end

int main(void) {
    static id kept[4][16];
    Class classes[] = {Line.class, Attributed.class, ByType.class, Slid.class};
    for (int kind = 0; kind < 4; kind++) {
        int aligned = 0;
        for (int i = 0; i < 16; i++) aligned += [kept[kind][i] = [classes[kind] new] isAligned];
        printf("%d of 16 aligned\n", aligned);
    }
}
