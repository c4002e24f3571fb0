#include <stdlib.h>

int main(void) {
    void *volatile local = (void *)&local;
    free(local);
}
