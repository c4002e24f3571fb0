// A class that must exist does not.
#include "../check.h"

int main(void) { objc_getRequiredClass("Missing"); }
