// The standard streams under other names, sent elsewhere and brought back, and streams in memory.
#include "check.h"
#include <fcntl.h>
#include <unistd.h>

static void print_file(const char *path) {
    FILE *file = fopen(path, "r");
    for (char line[99]; fgets(line, sizeof line, file);) printf("file: %s", line);
    fclose(file);
}

static void use_devices(void) {
    const char *names[] = {"/dev/stdout", "/dev/fd/1"};
    for (int i = 0; i < 2; i++) {
        FILE *out = fopen(names[i], "w");
        CHECK(fprintf(out, "%s\n", names[i]) > 0 && fclose(out) == 0);
    }
    FILE *null = fopen("/dev/null", "r+"), *zero = fopen("/dev/zero", "r");
    CHECK(fputs("gone", null) >= 0 && fflush(null) == 0 && fgetc(null) == EOF && fgetc(zero) == 0);
    FILE *noise = fopen("/dev/urandom", "r");
    long words[2];
    CHECK(fread(words, sizeof words, 1, noise) == 1 && words[0] != words[1]);
    CHECK(fclose(null) == 0 && fclose(zero) == 0 && fclose(noise) == 0);
    FAILS(ftell(stdin), ESPIPE);
    CHECK(ungetc('a', stdin) == 'a' && fflush(stdin) == 0 && getchar() == 'a');
    CHECK(ungetc('b', stdin) == 'b' && fpurge(stdin) == 0 && getchar() == EOF);
}

static void redirect(void) {
    char path[] = "/tmp/bare-objc-XXXXXX";
    int file = mkstemp(path), console = dup(STDOUT_FILENO);
    CHECK(dup2(file, STDOUT_FILENO) == STDOUT_FILENO && close(file) == 0);
    printf("%d by ", 1), putchar('d'), puts("up2");
    CHECK(fflush(stdout) == 0 && dup2(console, STDOUT_FILENO) == STDOUT_FILENO);
    print_file(path);

    CHECK(freopen(path, "w", stderr) && freopen(path, "a", stdout));
    fprintf(stderr, "%d at once\n", 2);
    printf("%d by ", 3), putchar('f'), puts("reopen");
    CHECK(fflush(NULL) == 0 && dup2(console, STDOUT_FILENO) == STDOUT_FILENO);
    print_file(path);
    CHECK(remove(path) == 0);
}

static void keep_positions(void) {
    char text[] = "one two", *grown, word[8];
    FILE *file = fmemopen(text, strlen(text), "r");
    fpos_t position;
    CHECK(fscanf(file, "%s ", word) == 1 && fgetpos(file, &position) == 0);
    CHECK(fscanf(file, "%s", word) == 1 && feof(file) && ungetc('!', file) == '!' && !feof(file));
    CHECK(fsetpos(file, &position) == 0 && fgetc(file) == 't' && fclose(file) == 0);
    size_t size;
    file = open_memstream(&grown, &size);
    CHECK(fprintf(file, "%5000d", 1) == 5000 && fclose(file) == 0 && size == 5000);
    free(grown);
}

int main(void) {
    static char buffer[BUFSIZ];
    CHECK(setvbuf(stdout, buffer, _IOFBF, sizeof buffer) == 0);
    printf("in ");
    CHECK(write(STDOUT_FILENO, "order\n", 6) == 6);
    use_devices();
    keep_positions();
    redirect();
    fputs("flushed at exit\n", stdout);
}
