#include <dispatch/dispatch.h>

int main(void) { dispatch_async(NULL, ^{}); }
