// As on a Mac, everything is declared whatever the `-std`, and any header brings <sys/cdefs.h>.
#pragma once

#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#endif
#if defined __cplusplus && !defined _GNU_SOURCE
#define _GNU_SOURCE 1
#endif

#include_next <features.h>
#include <sys/cdefs.h>
