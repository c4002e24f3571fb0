// musl's stdio.h, with Darwin's additions.
#pragma once

#include_next <stdio.h>

#include <stdint.h>

__BEGIN_DECLS
int fpurge(FILE *);
#ifndef __cplusplus
char *gets(char *);
#endif
__END_DECLS
