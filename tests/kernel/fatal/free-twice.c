#include <stdlib.h>

int main(void) {
    void *volatile block = malloc(48);
    free(block);
    free(block);
}
