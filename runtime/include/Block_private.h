// Looking inside a block.
#ifndef _BLOCK_PRIVATE_H_
#define _BLOCK_PRIVATE_H_

#include <Block.h>
#include <stdbool.h>
#include <stddef.h>

/// The bytes that the block takes, its captures included.
BLOCK_EXPORT size_t Block_size(void *block);

/// Whether the block has a type encoding. Every one that clang makes does.
BLOCK_EXPORT bool _Block_has_signature(void *block);

/// Its type encoding, in which the first argument is the block itself. NULL if it has none.
BLOCK_EXPORT const char *_Block_signature(void *block);

/// Whether it returns a structure through a hidden first argument.
BLOCK_EXPORT bool _Block_use_stret(void *block);

/// Its captures as a garbage collector read them. NULL if it has an extended layout, or none.
BLOCK_EXPORT const char *_Block_layout(void *block);

/// Its captures, or NULL. A value below 0x1000 is no address: its three hexadecimal digits count
/// the strong, the `__block` and the weak ones.
BLOCK_EXPORT const char *_Block_extended_layout(void *block);

/// Retains the block, unless its last release has happened.
BLOCK_EXPORT bool _Block_tryRetain(const void *block);

/// Whether its last release has happened.
BLOCK_EXPORT bool _Block_isDeallocating(const void *block);

/// The class of blocks that have been copied.
BLOCK_EXPORT void *_NSConcreteMallocBlock[32];

#endif
