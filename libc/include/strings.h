// musl's strings.h, with Darwin's additions.
#pragma once

#include_next <strings.h>

__BEGIN_DECLS
int fls(int);
int flsl(long);
int flsll(long long);
__END_DECLS
