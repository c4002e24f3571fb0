// A class is moved below its own subclass.
#include "../check.h"

CLASS(Hen, NSObject)
CLASS(Egg, Hen)

int main(void) { class_setSuperclass([Hen class], [Egg class]); }
