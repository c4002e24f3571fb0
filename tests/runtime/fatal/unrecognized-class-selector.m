// A message to a root class that has no way to refuse it.
#include "../check.h"

int main(void) { SEND(void, newClass(Nil, "Root"), "speak"); }
