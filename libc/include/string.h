// musl's string.h, with Darwin's additions.
#pragma once

#include_next <string.h>

__BEGIN_DECLS
char *strnstr(const char *, const char *, size_t);
__END_DECLS
