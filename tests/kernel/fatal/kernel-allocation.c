// atexit needs memory, and gets it as Rust does.
#include <bare/heap.h>
#include <stdlib.h>

int main(void) {
    bare_heap_fail_after(0);
    atexit(abort);
}
