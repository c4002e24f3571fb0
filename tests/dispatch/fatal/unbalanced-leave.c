#include <dispatch/dispatch.h>

int main(void) { dispatch_group_leave(dispatch_group_create()); }
