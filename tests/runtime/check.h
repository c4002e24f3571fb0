// Checks for the runtime's tests. A failed check names its line on stderr and fails the program.
#pragma once

#include <bare/heap.h>
#include <objc/objc-internal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma clang diagnostic ignored "-Wcast-of-sel-type"

static int failures;

static inline void checkNumber(const char *file, int line, const char *source, long actual,
                               long expected) {
    if (actual == expected) return;
    fprintf(stderr, "%s:%d: %s is %ld (%#lx), not %ld (%#lx)\n", file, line, source, actual, actual,
            expected, expected);
    __atomic_fetch_add(&failures, 1, __ATOMIC_RELAXED);
}

static inline void checkText(const char *file, int line, const char *source, const char *actual,
                             const char *expected) {
    if (actual && strcmp(actual, expected) == 0) return;
    fprintf(stderr, "%s:%d: %s is \"%s\", not \"%s\"\n", file, line, source, actual ?: "(null)",
            expected);
    __atomic_fetch_add(&failures, 1, __ATOMIC_RELAXED);
}

#define CHECK(...) checkNumber(__FILE_NAME__, __LINE__, #__VA_ARGS__, !!(__VA_ARGS__), 1)

/// Compares integers or pointers.
#define CHECK_EQ(actual, expected) \
    checkNumber(__FILE_NAME__, __LINE__, #actual, (long)(actual), (long)(expected))

#define CHECK_TEXT(actual, expected) \
    checkText(__FILE_NAME__, __LINE__, #actual, (const char *)(actual), expected)

/// Compares a string that the caller must free, and frees it.
#define CHECK_COPY(actual, expected) \
    do { \
        char *copy = actual; \
        checkText(__FILE_NAME__, __LINE__, #actual, copy, expected); \
        free(copy); \
    } while (0)

/// Runs the statements twice: the first run may grow tables, and the second must keep nothing.
#define CHECK_NO_LEAK(...) \
    do { \
        size_t live[2]; \
        for (volatile int run = 0; run < 2; run = run + 1) { \
            @autoreleasepool { \
                __VA_ARGS__; \
            } \
            live[run] = bare_heap_live_bytes(); \
        } \
        CHECK_EQ(live[1], live[0]); \
    } while (0)

static char notes[512];

/// Records that something happened, for `CHECK_NOTES`.
static inline void note(const char *event) {
    size_t used = strlen(notes);
    snprintf(notes + used, sizeof notes - used, used ? " %s" : "%s", event);
}

/// Compares the events since the last comparison.
#define CHECK_NOTES(expected) (CHECK_TEXT(notes, expected), notes[0] = 0)

/// Runs one test inside a pool, and prints its verdict.
#define RUN(test) \
    do { \
        int before = failures; \
        notes[0] = 0; \
        @autoreleasepool { \
            test(); \
        } \
        printf("%s %s\n", failures == before ? "ok" : "FAILED", #test); \
    } while (0)

/// Sends a message that no interface declares.
#define SEND(Result, receiver, name) \
    ((Result(*)(id, SEL))objc_msgSend)(receiver, sel_registerName(name))

/// An empty class.
#define CLASS(Name, Superclass) \
    @interface Name : Superclass \
    @end \
    @implementation Name \
    @end

/// A class made at run time.
static inline Class newClass(Class superclass, const char *name) {
    Class cls = objc_allocateClassPair(superclass, name, 0);
    objc_registerClassPair(cls);
    return cls;
}

/// An object's first word.
typedef union {
    uintptr_t word;
    struct {
        uintptr_t nonpointer : 1, has_assoc : 1, has_cxx_dtor : 1, shiftcls : 33, magic : 6;
        uintptr_t weakly_referenced : 1, deallocating : 1, has_sidetable_rc : 1, extra_rc : 19;
    };
} Isa;

static inline Isa isaOf(__unsafe_unretained id object) {
    Isa isa = {*(volatile uintptr_t *)(uintptr_t)object};
    return isa;
}

/// The next number below `limit` from a seeded xorshift generator.
static inline unsigned randomBelow(uint64_t *state, unsigned limit) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return (unsigned)((*state >> 32) * limit >> 32);
}

/// An instance whose isa is a bare class pointer, so that its count lives in the side table.
static inline id newRawInstance(Class cls) OBJC_RETURNS_RETAINED;
static inline id newRawInstance(Class cls) {
    return class_createInstanceFromZone(cls, 0, malloc_default_zone());
}
