// The C library as Foundation brings it on a Mac: the same headers, and no other everyday names.
#pragma once

// musl declares these and a Mac does not, so programs have their own.
#define drem __musl_drem
#define significand __musl_significand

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

#undef drem
#undef significand

static inline int isnumber(int character) { return isdigit(character); }
static inline int ishexnumber(int character) { return isxdigit(character); }
