// Reflection and messaging together.
#include <objc/message.h>
#include <objc/runtime.h>
