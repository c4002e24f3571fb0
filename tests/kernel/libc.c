// run: --env GREETING=a=é%20
// What musl leaves to its host: start-up and exit, the environment, time, files and entropy.
#include "check.h"
#include <errno.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

// A program may use a POSIX name for something of its own.
int getpagesize(void) { return 7; }

static int exits;

__attribute__((constructor(200))) static void second(void) { puts("second constructor"); }
__attribute__((constructor(101))) static void first(void) { puts("first constructor"); }
__attribute__((destructor)) static void last(void) { printf("destructor, after %d", exits); }
static void count_exit(void) { exits++; }

static void use_a_file(void) {
    char path[64], *line = NULL;
    size_t capacity = 0;
    snprintf(path, sizeof path, "/tmp/bare-objc-test-%08x%08x", arc4random(), arc4random());
    FILE *file = fopen(path, "r");
    if (errno == ENOSYS) return; // a board has no host
    CHECK(file == NULL && errno == ENOENT);
    CHECK((file = fopen(path, "w")) && fprintf(file, "%0300d\n", 1) == 301 && fclose(file) == 0);
    CHECK((file = fopen(path, "a")) && fputs("more", file) >= 0 && fflush(NULL) == 0);
    FILE *reader = fopen(path, "r");
    CHECK(getline(&line, &capacity, reader) == 301 && line[299] == '1');
    CHECK(getline(&line, &capacity, reader) == 4 && strcmp(line, "more") == 0);
    CHECK(getline(&line, &capacity, reader) == -1 && feof(reader));
    CHECK(fseek(reader, -2, SEEK_END) == 0 && ftell(reader) == 303 && fgetc(reader) == 'r');
    CHECK(fclose(file) == 0 && fclose(reader) == 0 && remove(path) == 0 && !fopen(path, "r"));
}

int main(int count, char **arguments) {
    CHECK(count == 1 && arguments[1] == NULL && getpagesize() == 7);
    printf("%s %d\n", getenv("GREETING"), getenv("UNSET") == NULL);
    for (int i = 0; i < 1000; i++) CHECK(atexit(count_exit) == 0);

    struct timespec before, after;
    clock_t ticks = clock();
    clock_gettime(CLOCK_MONOTONIC, &before);
    CHECK(nanosleep(&(struct timespec){0, 20000000}, NULL) == 0);
    clock_gettime(CLOCK_MONOTONIC, &after);
    CHECK((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 20000000);
    CHECK(ticks >= 0 && clock() > ticks);
    CHECK(nanosleep(&(struct timespec){0, -1}, NULL) == -1 && errno == EINVAL);
    CHECK(clock_gettime(99, &after) == -1);
    struct timeval date;
    CHECK(gettimeofday(&date, NULL) == 0 && time(NULL) >= date.tv_sec);

    int number;
    CHECK(sscanf("x 42", "x %d", &number) == 1 && number == 42 && getchar() == EOF);
    CHECK(arc4random_uniform(10) < 10 && fileno(stderr) == STDERR_FILENO);
    use_a_file();

    fwrite("bytes\t\n", 1, 7, stdout);
    CHECK(write(STDOUT_FILENO, "in ", 3) == 3 && write(9, "x", 1) == -1 && errno == EBADF);
    putchar('o');
    fputs("rder\n", stdout);
}
