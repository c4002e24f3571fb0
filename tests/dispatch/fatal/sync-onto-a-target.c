#include <dispatch/dispatch.h>

int main(void) {
    dispatch_queue_t base = dispatch_queue_create("base", NULL);
    dispatch_queue_t above = dispatch_queue_create_with_target("above", NULL, base);
    dispatch_async(base, ^{ dispatch_sync(above, ^{}); });
    dispatch_main();
}
