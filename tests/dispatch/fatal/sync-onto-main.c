#include <dispatch/dispatch.h>

int main(void) { dispatch_sync(dispatch_get_main_queue(), ^{}); }
