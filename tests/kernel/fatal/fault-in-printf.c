// The console is locked at the time.
#include <stdio.h>

int main(void) { fprintf(stderr, "so far %s", (char *)0x12345678); }
