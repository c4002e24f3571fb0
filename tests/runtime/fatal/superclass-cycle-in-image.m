// Two compiled classes name each other, as two files with different headers can.
#include "../check.h"

// The compiler sees no cycle. The assembler then makes `Outside` another name for the subclass.
@interface Outside : NSObject
@end
CLASS(LoopTop, Outside)
CLASS(LoopBottom, LoopTop)
__asm__(".set \"OBJC_CLASS_$_Outside\", \"OBJC_CLASS_$_LoopBottom\"\n"
        ".set \"OBJC_METACLASS_$_Outside\", \"OBJC_METACLASS_$_LoopBottom\"");

int main(void) { [LoopBottom class]; }
