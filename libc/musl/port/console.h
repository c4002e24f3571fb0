// While stdout and stderr lead to the console they have no buffer and no state: each call goes
// straight into the console's own buffer, under its lock. So they stay in order, need no lock of
// their own, and work in an interrupt handler.
#pragma once

#include "stdio_impl.h"

hidden size_t __console_write(FILE *, const unsigned char *, size_t);
hidden int __console_vfprintf(FILE *, const char *, va_list);
/// Gives the stream what an ordinary one has, as it is about to lead elsewhere.
hidden void __console_leave(FILE *);

/// Does nothing and gives false if `dup2` or `close` has changed the descriptor.
_Bool __bare_console_put(int fd, unsigned char byte);
void __bare_console_flush(void);
_Bool __bare_in_handler(void);

static inline int __is_console(FILE *stream) { return stream->write == __console_write; }

/// A handler cannot wait for the thread that called `flockfile`, so it writes regardless.
static inline int __skips_lock(FILE *stream) { return __is_console(stream) && __bare_in_handler(); }
