// picolibc's stdio.h, with getline.
#ifndef BARE_STDIO_H
#define BARE_STDIO_H

#include_next <stdio.h>

#include <sys/types.h>

#if __POSIX_VISIBLE >= 200809
#ifdef __cplusplus
extern "C" {
#endif

ssize_t getdelim(char **, size_t *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);

#ifdef __cplusplus
}
#endif
#endif

#endif
