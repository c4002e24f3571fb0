// Reading a line with a prompt. There is no editing and no history.
#ifndef BARE_READLINE_H
#define BARE_READLINE_H

#include <stdio.h>
#include <stdlib.h>

/// The next line without its newline, for the caller to free, or null at the end of the input.
static inline char *readline(const char *prompt) {
    if (prompt) fputs(prompt, stdout);
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, stdin);
    if (length < 0) {
        free(line);
        return NULL;
    }
    if (line[length - 1] == '\n') line[length - 1] = 0;
    return line;
}

#endif
