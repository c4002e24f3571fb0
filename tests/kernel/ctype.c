// The macros of ctype.h agree with the library's functions, for a signed char too.
#include <ctype.h>
#include <stdio.h>

#define CHECK(test) wrong += !test(c) != !(c >= 0 && (test)(c))

int main(void) {
    int wrong = 0;
    for (int c = -128; c < 256; c++) {
        CHECK(isalnum), CHECK(isalpha), CHECK(isblank), CHECK(iscntrl), CHECK(isdigit);
        CHECK(isgraph), CHECK(islower), CHECK(isprint), CHECK(ispunct), CHECK(isspace);
        CHECK(isupper), CHECK(isxdigit);
    }
    printf("%d wrong\n", wrong);
}
