// run: --check
#include "../queues.c"
