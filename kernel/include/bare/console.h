// Keys as they are pressed, for games and menus.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes standard input come key by key, unechoed and unchanged, or again in lines that can be
/// edited. Enter is then '\r', and an arrow is a sequence such as "\033[A".
void bare_console_set_raw(bool is_raw);

enum { BARE_CONSOLE_NO_KEY = -1, BARE_CONSOLE_END = -2 };

/// The next byte of input, or at once one of the two above. It does not see what stdio has
/// buffered.
int bare_console_poll(void);

#ifdef __cplusplus
}
#endif
