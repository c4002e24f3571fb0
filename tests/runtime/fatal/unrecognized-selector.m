// A message that nothing handles.
#include "../check.h"

CLASS(Mute, NSObject)

int main(void) { SEND(void, [Mute new], "speak"); }
