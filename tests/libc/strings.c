// run: -fno-builtin
// The vector string functions agree with plain loops at every alignment, and across a page's edge.
#include "check.h"
#include <stdint.h>

enum { PAGE = 4096, LONGEST = 70 };

static _Alignas(PAGE) char one[2 * PAGE], other[2 * PAGE];

void *memrchr(const void *, int, size_t);

static void search(char *text, int length) {
    CHECK(strlen(text) == length && strchr(text, 0) == text + length && !strchr(text, '!'));
    CHECK(!memchr(text, 0, length) && memchr(text, 0, SIZE_MAX) == text + length);
    CHECK(!memchr(text, '!', length + 1) && !strrchr(text, '!'));
    for (int i = 0; i < length; i += 7) {
        text[i] = (char)0xe9;
        CHECK(strchr(text, 0xe9) == text + i && strrchr(text, 0xe9) == text + i);
        CHECK(!memchr(text, 0xe9, i) && memchr(text, 0xe9, i + 1) == text + i);
        CHECK(memrchr(text, 0xe9, length) == text + i && strnlen(text, i) == i);
        text[i] = 'x';
    }
}

static void compare(char *text, char *copy, int length) {
    memset(copy - 1, '?', length + 3);
    CHECK(strcpy(copy, text) == copy && copy[-1] == '?' && copy[length + 1] == '?');
    CHECK(!strcmp(text, copy) && !strncmp(text, copy, SIZE_MAX) && !memcmp(text, copy, length));
    for (int i = length; i >= 0; i -= 5) {
        copy[i] = (char)0xe9;
        CHECK(strcmp(text, copy) < 0 && strcmp(copy, text) > 0 && memcmp(text, copy, i + 1) < 0);
        CHECK(!strncmp(text, copy, i) && strncmp(text, copy, i + 1) < 0 && bcmp(text, copy, i + 1));
    }
}

static void move(int size, int shift) {
    char *from = one + 501;
    for (int i = 0; i < size; i++) from[i] = i * 7;
    memmove(from + shift, from, size);
    for (int i = 0; i < size; i++) CHECK(from[shift + i] == (char)(i * 7));
}

int main(void) {
    for (int before_edge = 0; before_edge <= 33; before_edge++) {
        for (int length = 0; length <= LONGEST; length++) {
            char *text = one + PAGE - before_edge;
            memset(text - 32, '!', length + 65);
            memset(text, 'x', length);
            text[length] = 0;
            search(text, length);
            compare(text, other + PAGE - (before_edge * 5 + length) % 41, length);
        }
    }
    for (int size = 0; size < 300; size += 13)
        for (int shift = -310; shift < 310; shift += 31)
            move(size, shift + 1), move(size, shift - 1);
    puts("agreed");
}
