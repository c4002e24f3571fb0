// A block can be asked for its type encoding and its size.
#include <stdbool.h>
#include <stdio.h>

bool _Block_has_signature(void *block);
const char *_Block_signature(void *block);
size_t Block_size(void *block);

int main(int argc, char **argv) {
    long offset = argc;
    double (^scale)(int, float) =
        ^(int times, float value) { return (double)times * value + offset; };
    printf("has a signature: %d\n", _Block_has_signature(scale));
    printf("signature: %s\n", _Block_signature(scale));
    printf("size: %zu\n", Block_size(scale));
}
