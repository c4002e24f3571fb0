// The C library as Foundation brings it on a Mac: the same headers, and no other everyday names.
#pragma once

// picolibc declares these and a Mac does not, so programs have their own.
#define gamma __picolibc_gamma
#define infinity __picolibc_infinity
#define itoa __picolibc_itoa
#define strlwr __picolibc_strlwr
#define strupr __picolibc_strupr
#define ulong __picolibc_ulong
#define utoa __picolibc_utoa

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#undef gamma
#undef infinity
#undef itoa
#undef strlwr
#undef strupr
#undef ulong
#undef utoa

// The same goes for these macros.
#undef FALLTHROUGH
#undef M_SQRT3
#undef M_TWOPI
#undef iszero
#undef quad

// These are the ivars of properties named B, C and so on. The macros that use them are functions
// too.
#undef _B
#undef _C
#undef _L
#undef _N
#undef _P
#undef _S
#undef _U
#undef _X
#undef isalnum
#undef isalpha
#undef isblank
#undef iscntrl
#undef isdigit
#undef isgraph
#undef islower
#undef isprint
#undef ispunct
#undef isspace
#undef isupper
#undef isxdigit
#undef tolower
#undef toupper

static inline int isnumber(int character) { return isdigit(character); }
static inline int ishexnumber(int character) { return isxdigit(character); }

// picolibc's own meaning of this name is needed only by the headers above.
#undef __nonnull
#define __nonnull _Nonnull
