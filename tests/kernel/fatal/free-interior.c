#include <stdlib.h>

int main(void) {
    char *volatile block = malloc(48);
    free(block + 16);
}
