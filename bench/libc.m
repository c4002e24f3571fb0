// The C library's everyday functions.
#include "measure.h"
#include <stdlib.h>
#include <string.h>

enum { LONG = 1000, SHORT = 12 };

static char one[LONG + 1], other[LONG + 1], text[64];
static int numbers[LONG];

/// Hides a value from the optimiser, which would otherwise do the library's work itself.
#define HIDDEN(value) \
    ({ \
        __auto_type hidden = (value); \
        __asm__ volatile("" : "+r"(hidden) : : "memory"); \
        hidden; \
    })

#define COUNTING(name, is_right) \
    ROW(name) { \
        long right = 0; \
        for (long i = 0; i < n; i++) right += (is_right); \
        return right; \
    }

COUNTING(printf_int, printf("%d\n", 123456) == 7)
COUNTING(printf_double, printf("%f\n", 1234.5678) == 12)
COUNTING(printf_strings, printf("%s: %-8s|\n", HIDDEN(&*"name"), "value") == 16)
COUNTING(puts_line, puts("a line of some thirty bytes") >= 0)
COUNTING(putchar_byte, putchar(i % 50 == 49 ? '\n' : '.') > 0)
COUNTING(snprintf_int, snprintf(text, sizeof text, "%d", HIDDEN(123456)) == 6)
COUNTING(snprintf_g, snprintf(text, sizeof text, "%g", 0.1234567) == 8)
COUNTING(strtod_short, strtod(HIDDEN(&*"1234.5678"), NULL) > 1234)
COUNTING(strtod_17_digits, strtod(HIDDEN(&*"6.0221407599999999e23"), NULL) > 6e23)
COUNTING(strtol_decimal, strtol(HIDDEN(&*"123456"), NULL, 10) == 123456)

#define STRING_ROWS(size, suffix) \
    COUNTING(strlen_##suffix, strlen(HIDDEN(one + LONG - size)) == size) \
    COUNTING(strcmp_##suffix, !strcmp(HIDDEN(one + LONG - size), other + LONG - size)) \
    COUNTING(strncmp_##suffix, !strncmp(HIDDEN(&*one), other, HIDDEN(size))) \
    COUNTING(strchr_##suffix, !strchr(HIDDEN(one + LONG - size), '!')) \
    COUNTING(strrchr_##suffix, !strrchr(HIDDEN(one + LONG - size), '!')) \
    COUNTING(strcpy_##suffix, !!HIDDEN(strcpy(other + LONG - size, HIDDEN(one + LONG - size)))) \
    COUNTING(memcmp_##suffix, HIDDEN(memcmp(one, other, HIDDEN(size))) == 0) \
    COUNTING(memchr_##suffix, !memchr(one, '!', HIDDEN(size))) \
    COUNTING(memcpy_##suffix, !!HIDDEN(memcpy(other, one, HIDDEN(size)))) \
    COUNTING(memmove_##suffix, !!HIDDEN(memmove(HIDDEN(one + 1), one, HIDDEN(size - 1))))
STRING_ROWS(SHORT, 12)
STRING_ROWS(LONG, 1000)

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

ROW(qsort_1000) {
    long right = 0;
    for (long i = 0; i < n; i++) {
        for (int k = 0; k < LONG; k++) numbers[k] = (k * 2654435761u >> 7) % 100003;
        qsort(numbers, LONG, sizeof *numbers, compare);
        right += numbers[0] <= numbers[LONG / 2] && numbers[LONG / 2] <= numbers[LONG - 1];
    }
    return right;
}

#define RUN_STRING_ROWS(suffix) \
    RUN(strlen_##suffix, 50), RUN(strcmp_##suffix, 50), RUN(strncmp_##suffix, 50), \
        RUN(strchr_##suffix, 50), RUN(strrchr_##suffix, 50), RUN(strcpy_##suffix, 50), \
        RUN(memcmp_##suffix, 50), RUN(memchr_##suffix, 50), RUN(memcpy_##suffix, 50), \
        RUN(memmove_##suffix, 50)

int main(void) {
    memset(one, 'x', LONG);
    memset(other, 'x', LONG);
    RUN(snprintf_int, 50);
    RUN(snprintf_g, 50);
    RUN(strtod_short, 50);
    RUN(strtod_17_digits, 50);
    RUN(strtol_decimal, 50);
    RUN_STRING_ROWS(12);
    RUN_STRING_ROWS(1000);
    RUN(qsort_1000, 1);
    // The console sends by the clock, which a trace disturbs. The first row is too long to trace,
    // so these are all counted by the emulator's clock.
    RUN(printf_int, 100000);
    RUN(printf_double, 50);
    RUN(printf_strings, 50);
    RUN(puts_line, 50);
    RUN(putchar_byte, 200);
    return wrong_rows;
}
