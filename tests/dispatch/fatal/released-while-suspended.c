#include <dispatch/dispatch.h>

int main(void) {
    dispatch_queue_t queue = dispatch_queue_create("work", NULL);
    dispatch_suspend(queue);
    dispatch_async(queue, ^{});
    dispatch_release(queue);
}
