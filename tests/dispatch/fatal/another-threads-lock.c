#include <dispatch/dispatch.h>
#include <os/lock.h>

int main(void) {
    static os_unfair_lock lock;
    os_unfair_lock_lock(&lock);
    dispatch_async(dispatch_get_global_queue(0, 0), ^{ os_unfair_lock_unlock(&lock); });
    dispatch_main();
}
