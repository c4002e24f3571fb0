// An older name for these two.
#include <objc/message.h>
#include <objc/runtime.h>
