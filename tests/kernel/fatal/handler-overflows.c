#include <bare/interrupts.h>
#include <unistd.h>

static void recurse(void *outer) {
    void *volatile inner = outer;
    if (outer != (void *)1) recurse((void *)&inner);
}

int main(void) {
    bare_timer_after(0, recurse, 0);
    pause();
}
