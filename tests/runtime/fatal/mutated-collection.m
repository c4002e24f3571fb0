// A collection changes under a loop, and no handler is set.
#include "../check.h"

CLASS(Basket, NSObject)

int main(void) { objc_enumerationMutation([Basket new]); }
