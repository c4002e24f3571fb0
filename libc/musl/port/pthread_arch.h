// Threads are the kernel's. musl's record of one holds only its locale and the owner's mark for
// locks, so it is an ordinary thread-local variable.
#pragma once

uintptr_t __get_tp(void) __attribute__((__const__));
