// A message to a tagged pointer whose tag has no class.
#include "../check.h"

int main(void) { [(id)_objc_makeTaggedPointer(5, 1) hash]; }
