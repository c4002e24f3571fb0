// Ending a weak variable unregisters it and writes nothing, then or when the object dies.
#import <objc/NSObject.h>
#include <stdio.h>

id objc_initWeak(id *slot, id object);
void objc_destroyWeak(id *slot);

int main(void) {
    id target = [NSObject new], live, ended;
    void *address = target;
    objc_initWeak(&live, target);
    objc_initWeak(&ended, target);
    objc_destroyWeak(&ended);
    printf("ended slot keeps its bits: %d\n", *(void *volatile *)&ended == address);
    [target release];
    printf("after the death, ended slot keeps its bits: %d\n",
           *(void *volatile *)&ended == address);
    printf("after the death, live slot is nil: %d\n", *(void *volatile *)&live == NULL);
}
