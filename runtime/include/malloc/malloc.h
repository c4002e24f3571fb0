// The sizes of heap blocks, and zones: allocators that objects can be made in.
#ifndef _MALLOC_MALLOC_H_
#define _MALLOC_MALLOC_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// An allocator. The runtime calls only `size`, `calloc` and `free`; the rest may be null.
typedef struct _malloc_zone_t {
    void *reserved1;
    void *reserved2;
    /// The size of a block from this zone, or 0 for any other pointer.
    size_t (*size)(struct _malloc_zone_t *zone, const void *pointer);
    /// A new block.
    void *(*malloc)(struct _malloc_zone_t *zone, size_t size);
    /// A new zeroed block, aligned to 16, or null.
    void *(*calloc)(struct _malloc_zone_t *zone, size_t count, size_t size);
    /// A new block aligned to a page.
    void *(*valloc)(struct _malloc_zone_t *zone, size_t size);
    /// Takes a block back.
    void (*free)(struct _malloc_zone_t *zone, void *pointer);
    /// Resizes a block.
    void *(*realloc)(struct _malloc_zone_t *zone, void *pointer, size_t size);
    /// Ends the zone.
    void (*destroy)(struct _malloc_zone_t *zone);
    /// A name for people to read.
    const char *zone_name;
} malloc_zone_t;

/// The usable size of a heap block, or 0 if the heap did not give out this pointer.
size_t malloc_size(const void *pointer);

/// The size of the block that a request for `size` bytes gets.
size_t malloc_good_size(size_t size);

/// The zone that `malloc` uses.
malloc_zone_t *malloc_default_zone(void);
/// That zone, or null if the heap did not give out this pointer.
static __inline__ malloc_zone_t *malloc_zone_from_ptr(const void *pointer) {
    return malloc_size(pointer) ? malloc_default_zone() : NULL;
}

/// A zeroed block for `count` items from a zone, or null.
void *malloc_zone_calloc(malloc_zone_t *zone, size_t count, size_t size);

/// Gives a block back to its zone.
void malloc_zone_free(malloc_zone_t *zone, void *pointer);

#ifdef __cplusplus
}
#endif

#endif
