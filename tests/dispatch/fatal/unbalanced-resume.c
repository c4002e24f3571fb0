#include <dispatch/dispatch.h>

int main(void) { dispatch_resume(dispatch_queue_create("work", NULL)); }
