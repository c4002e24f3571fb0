// Link this with a workload on a board, where nanoseconds mean little without the clock rate.
#include <bare/board.h>
#include <stdio.h>

__attribute__((destructor)) static void print_clock_rate(void) {
    printf("clock %u MHz\n", bare_cpu_hertz() / 1000000);
}
