// What cannot work here, though programs that call it can often do without it.
#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int system(const char *command) { return command ? errno = ENOSYS, -1 : 0; }
pid_t fork(void) { return errno = ENOSYS, -1; }
FILE *popen(const char *command, const char *mode) { return errno = ENOSYS, NULL; }
int pclose(FILE *stream) { return errno = ECHILD, -1; }

void *mmap(void *place, size_t size, int protection, int flags, int fd, off_t offset) {
    return errno = ENOSYS, MAP_FAILED;
}
int munmap(void *place, size_t size) { return errno = EINVAL, -1; }

// There are no accounts. `glob` asks, to expand a tilde.
int getpwnam_r(const char *name, struct passwd *entry, char *text, size_t size,
               struct passwd **found) {
    return *found = NULL, 0;
}
int getpwuid_r(uid_t user, struct passwd *entry, char *text, size_t size, struct passwd **found) {
    return *found = NULL, 0;
}
