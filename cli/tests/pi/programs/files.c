// Uses the card in the way that its first argument names.
#include <bare/board.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check(int isDone) {
    if (!isDone) printf("failed: %s\n", strerror(errno)), exit(1);
}

static void fill(const char *path, const char *mode, int letter, int count) {
    FILE *file = fopen(path, mode);
    check(file != NULL);
    while (count-- > 0) check(fputc(letter, file) != EOF);
    check(fclose(file) == 0);
}

static long length(const char *path) {
    FILE *file = fopen(path, "r");
    check(file != NULL);
    long count = 0;
    while (fgetc(file) != EOF) count++;
    return fclose(file), count;
}

/// Each step ends by making a file whose name says that it has ended.
static void takeSteps(void) {
    char name[40];
    check(mkdir("logs", 0777) == 0);
    for (int step = 0; step < 8; step++) {
        sprintf(name, "logs/a long name, né %d.txt", step);
        fill(name, "w", 'a' + step, 700 * step);
        fill("journal.txt", "a", 'a' + step, 300);
        const char *next = step % 2 ? "next.tmp" : "logs/next.tmp";
        fill(next, "w", 'a' + step, 600);
        check(rename(next, "latest.txt") == 0);
        fill("scratch", "w", 'x', 1500);
        check(remove("scratch") == 0);
        sprintf(name, "logs/done%d", step);
        fill(name, "w", 0, 0);
    }
}

/// A file that is removed, or renamed over, lasts for as long as it is open.
static void useNamelessFiles(void) {
    FILE *temporary = tmpfile();
    check(temporary && fputc('t', temporary) != EOF && fseek(temporary, 0, SEEK_SET) == 0);
    fill("old", "w", 'o', 5), fill("new", "w", 'n', 7);
    FILE *old = fopen("old", "r");
    check(old && rename("new", "old") == 0);
    printf("%c %c %ld\n", fgetc(temporary), fgetc(old), length("old"));
    check(fclose(old) == 0 && remove("old") == 0);
}

/// One of each kind of rename: to a new name, over a file, over an open one, and of a folder.
static void renameEachWay(void) {
    FILE *held = fopen("held", "r"), *gone = fopen("gone", "r");
    check(held && gone && rename("in/first", "moved") == 0 && rename("in/second", "old") == 0);
    check(rename("in/third", "held") == 0 && remove("gone") == 0 && rename("in", "out/in") == 0);
}

int main(int argc, char **argv) {
    if (!strcmp(argv[1], "read")) printf("%ld\n", length(argv[2]));
    if (!strcmp(argv[1], "flood")) fill("flood", "w", 'x', 3 << 20);
    if (!strcmp(argv[1], "steps")) takeSteps();
    if (!strcmp(argv[1], "renames")) renameEachWay();
    if (!strcmp(argv[1], "unclosed")) fputs("kept", fopen("unclosed", "w"));
    if (!strcmp(argv[1], "nameless")) useNamelessFiles();
    if (!strcmp(argv[1], "boots")) {
        fputc('x', fopen("boots", "a")); // the reboot, or the end, must flush it
        printf("boot %ld\n", length("boots") + 1);
        if (length("boots") < 2) bare_reboot();
    }
}
