#include "console.h"
#include <stdarg.h>
#include <string.h>

#undef stdout
#undef stderr

// Each of these does nothing and gives false if `dup2` or `close` has changed the descriptor.
typedef struct Writer Writer;
_Bool __bare_console_write(int fd, const void *bytes, size_t size);
_Bool __bare_console_write_line(int fd, const char *text);
_Bool __bare_console_hold(int fd, void (*work)(Writer *, void *), void *context);

void __bare_console_add(Writer *, const void *bytes, size_t size);

#define CONSOLE_STREAM(descriptor) \
    {.fd = descriptor, \
     .flags = F_PERM | F_NORD, \
     .lbf = EOF, \
     .write = __console_write, \
     .seek = __stdio_seek, \
     .close = __stdio_close, \
     .lock = -1}

hidden FILE __stdout_FILE = CONSOLE_STREAM(1), __stderr_FILE = CONSOLE_STREAM(2);
FILE *const stdout = &__stdout_FILE, *const stderr = &__stderr_FILE;
FILE *volatile __stdout_used = &__stdout_FILE, *volatile __stderr_used = &__stderr_FILE;

size_t __console_write(FILE *stream, const unsigned char *bytes, size_t size) {
    return __bare_console_write(stream->fd, bytes, size) ? size
                                                         : __stdio_write(stream, bytes, size);
}

void __console_leave(FILE *stream) {
    static unsigned char buffers[2][UNGET + BUFSIZ];
    stream->buf = buffers[stream->fd - 1] + UNGET;
    stream->buf_size = stream == stdout ? BUFSIZ : 0;
    if (stream->lock < 0) stream->lock = 0;
}

struct Printing {
    const char *format;
    va_list arguments;
    int result;
};

static size_t add(FILE *stream, const unsigned char *bytes, size_t size) {
    __bare_console_add(stream->cookie, bytes, size);
    return size;
}

/// Through a stream whose buffer is always full, so that a fault loses none of the text before it.
static void print(Writer *writer, void *context) {
    struct Printing *printing = context;
    unsigned char full;
    FILE held = {.write = add, .cookie = writer, .lbf = EOF, .lock = -1, .buf_size = 1};
    held.buf = held.wbase = held.wpos = held.wend = &full;
    printing->result = vfprintf(&held, printing->format, printing->arguments);
}

int __console_vfprintf(FILE *stream, const char *format, va_list arguments) {
    struct Printing printing = {.format = format};
    va_copy(printing.arguments, arguments);
    FLOCK(stream);
    if (!__bare_console_hold(stream->fd, print, &printing))
        printing.result = vdprintf(stream->fd, format, arguments);
    FUNLOCK(stream);
    va_end(printing.arguments);
    return printing.result;
}

int puts(const char *text) {
    // Darwin forgives null, and clang turns `printf("%s\n", text)` into this.
    if (!text) text = "(null)";
    FLOCK(stdout);
    int is_written = (__is_console(stdout) && __bare_console_write_line(stdout->fd, text)) ||
                     (fputs(text, stdout) != EOF && putc_unlocked('\n', stdout) != EOF);
    FUNLOCK(stdout);
    return is_written ? '\n' : EOF;
}
