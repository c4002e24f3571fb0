#pragma once

#include "../kernel/check.h"
#include <errno.h>
#include <string.h>

/// Checks that a call gives -1 with this `errno`.
#define FAILS(call, error) CHECK((errno = 0, (long)(call)) == -1 && errno == (error))

#define SAME(text, expected) CHECK(strcmp(text, expected) == 0)
