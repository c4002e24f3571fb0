// Helpers of musl's that need another body here.
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

uint32_t arc4random_uniform(uint32_t);

/// musl's own goes by the clock, which two machines that share a folder may well agree on.
char *__randname(char *template) {
    for (int i = 0; i < 6; i++) template[i] = 'a' + arc4random_uniform(26);
    return template;
}

/// Reads the time zone that `TZ` names. The host's own zone is no more passed on than its `TZ` is.
hidden const unsigned char *__map_file(const char *path, size_t *size) {
    int fd = getenv("TZ") ? open(path, O_RDONLY) : -1;
    if (fd < 0) return NULL;
    off_t length = lseek(fd, 0, SEEK_END);
    unsigned char *bytes = length > 0 ? malloc(length) : NULL;
    if (bytes && pread(fd, bytes, length, 0) != length) free(bytes), bytes = NULL;
    close(fd);
    *size = length;
    return bytes;
}

int __munmap(void *bytes, size_t size) { return free(bytes), 0; }

void *__libc_malloc(size_t size) { return malloc(size); }
void __libc_free(void *block) { free(block); }
