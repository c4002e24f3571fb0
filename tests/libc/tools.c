// What ordinary tools call, Darwin's additions among it.
#include "check.h"
#include <complex.h>
#include <float.h>
#include <getopt.h>
#include <limits.h>
#include <locale.h>
#include <mach/mach_time.h>
#include <math.h>
#include <regex.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>
#include <wchar.h>

static int by_posix(const void *a, const void *b, void *sign) {
    return *(int *)sign * (*(int *)a - *(int *)b);
}
static int by_darwin(void *sign, const void *a, const void *b) { return by_posix(a, b, sign); }
static int at_random(__unused const void *a, __unused const void *b) { return rand() % 3 - 1; }

static void sort(void) {
    int values[500], down = -1, up = 1, sum = 0;
    for (int i = 0; i < 500; i++) values[i] = i;
    qsort(values, 500, sizeof *values, at_random);
    for (int i = 0; i < 500; i++) sum += values[i];
    CHECK(sum == 499 * 250);
    qsort_r(values, 500, sizeof *values, by_posix, &down);
    CHECK(values[0] == 499 && values[499] == 0);
    qsort_r(values, 500, sizeof *values, &up, by_darwin);
    CHECK(values[0] == 0 && values[499] == 499);
    char words[][5] = {"pear", "fig", "lime"};
    qsort_b(words, 3, sizeof *words, ^(const void *a, const void *b) { return strcmp(a, b); });
    printf("%s %s %s\n", words[0], words[1], words[2]);
}

static void convert(void) {
    const char *unknown = "100%\n%y %p %qx %hhd\n";
    printf(unknown, NULL, 1LL << 40, 257);
    printf("%2$s %1$.1Lf %3$a\n", 0.25L, "numbered", 1.5);
    printf("%10$*2$.*3$d%1$d%4$d%5$d%6$d%7$d%8$d%9$d\n", 1, 5, 3, 4, 5, 6, 7, 8, 9, 10);
    long double wide;
    long long big;
    CHECK(sscanf("0.1 -9000000000", "%Lf %qd", &wide, &big) == 2 && wide == 0.1 && big < INT_MIN);
    CHECK(sizeof wide == 8 && LDBL_MAX == DBL_MAX && powl(2, wide * 100) == 1024);
    char *end;
    CHECK(strtod(" -0x1.8p1x", &end) == -3 && *end == 'x' && isinf(strtod("Infinity", NULL)));
    CHECK(strtod("1e+", &end) == 1 && *end == 'e' && isnan(strtof("nan(7)", &end)) && !*end);
    errno = 0;
    CHECK(strtod("1e999", NULL) == HUGE_VAL && errno == ERANGE);
    errno = 0;
    CHECK(strtol("-9223372036854775808", NULL, 10) == LONG_MIN && errno == 0);
    CHECK(strtol("9223372036854775808", NULL, 10) == LONG_MAX && errno == ERANGE);
    CHECK(strtoul("-1", NULL, 0) == ULONG_MAX && strtol("0x", &end, 16) == 0 && *end == 'x');
    CHECK(strtol("017", NULL, 0) == 15 && strtol("zz", NULL, 36) == 1295);
    volatile double complex turn = I;
    CHECK(creal(turn * turn / turn * turn) == -1);
    CHECK(setlocale(LC_ALL, "en_US.UTF-8") && mbstowcs(NULL, "café", 0) == 4);
}

static sigjmp_buf place;
static int caught;
static void count(int number) { caught += number == SIGUSR1; }
static void jump(int number) { siglongjmp(place, number); }

static void raise_signals(void) {
    sigset_t set;
    CHECK(signal(SIGUSR1, count) == SIG_DFL && raise(SIGUSR1) == 0 && caught == 1);
    CHECK(sigemptyset(&set) == 0 && sigaddset(&set, SIGUSR1) == 0);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && kill(getpid(), SIGUSR1) == 0 && caught == 1);
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0 && caught == 2);
    signal(SIGINT, jump);
    for (volatile int i = 0; i < 2; i++) CHECK(sigsetjmp(place, 1) || raise(SIGINT));
}

static void tell_the_time(void) {
    mach_timebase_info_data_t base;
    uint64_t start = mach_absolute_time();
    usleep(2000);
    CHECK(mach_timebase_info(&base) == KERN_SUCCESS);
    CHECK((mach_absolute_time() - start) * base.numer / base.denom >= 2000000);
    for (clock_t busy = clock(); clock() - busy < 1000;) continue;
    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    CHECK(usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec >= 1000);
    char text[40];
    for (int i = 0; i < 2; i++) {
        strftime(text, sizeof text, "%F %R %Z", localtime(&(time_t){1000000000}));
        puts(text);
        setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
    }
}

int main(int count, char **arguments) {
    sort();
    convert();
    raise_signals();
    tell_the_time();
    SAME(getprogname(), arguments[0]);
    CHECK(getopt(3, (char *[]){"tool", "-n", "5", NULL}, "n:") == 'n' && atoi(optarg) == 5);
    regex_t pattern;
    regmatch_t groups[2];
    CHECK(regcomp(&pattern, "([0-9]+)th", REG_EXTENDED) == 0);
    CHECK(regexec(&pattern, "the 12th", 2, groups, 0) == 0 && groups[1].rm_so == 4);
    regfree(&pattern);
    CHECK(fls(8) == 4 && fls(-1) == 32 && !strnstr("abcd", "cd", 3) && strnstr("abcd", "cd", 4));
    FAILS(system("true"), ENOSYS);
    FAILS(fork(), ENOSYS);
    FAILS(pipe((int[2]){0}), ENOSYS);
    puts(strerror(ETIMEDOUT));
}
