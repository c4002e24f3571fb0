// printf shows a long double, among other arguments, in registers and on the stack.
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile long double x = 1.5L;
    printf("%Lf %.2Lf %d%% %s %g Left\n", x, sqrtl(x * 6), 7, "Long", 0.25);
    char text[99];
    snprintf(text, sizeof text, "%g %g %g %g %g %g %g %g %g %*.*Lf %d %Le", 1., 2., 3., 4., 5., 6.,
             7., 8., 9., 6, 1, -x, 10, x * 1e10L);
    puts(text);
    return 0;
}
