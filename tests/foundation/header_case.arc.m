// Any of our headers is found whatever the case of its name, and is still read only once.
#import <FOUNDATION/nsarray.h>
#import <Foundation/NSArray.h>
#import <ObjC/Runtime.h>
#include <StdIO.h>
#import <foundation/foundation.h>

int main(void) { printf("%s %lu\n", class_getName(NSArray.class), @[ @1 ].count); }
