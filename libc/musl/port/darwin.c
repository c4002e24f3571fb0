// Small functions that a Mac's C library has and musl lacks.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void *reallocf(void *block, size_t size) {
    void *moved = realloc(block, size);
    if (!moved) free(block);
    return moved;
}

void *memmem(const void *, size_t, const void *, size_t);

char *strnstr(const char *text, const char *wanted, size_t most) {
    return memmem(text, strnlen(text, most), wanted, strlen(wanted));
}

int flsll(long long bits) { return bits ? sizeof bits * CHAR_BIT - __builtin_clzll(bits) : 0; }
int flsl(long bits) { return flsll(bits); }
int fls(int bits) { return flsll((unsigned)bits); }
