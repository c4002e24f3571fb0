// Copying blocks to the heap, and releasing them.
#ifndef _Block_H_
#define _Block_H_

/// Declares a name that the blocks runtime defines.
#ifndef BLOCK_EXPORT
#ifdef __cplusplus
#define BLOCK_EXPORT extern "C"
#else
#define BLOCK_EXPORT extern
#endif
#endif

/// Copies a stack block to the heap, or retains one that is there. A global block is returned.
BLOCK_EXPORT void *_Block_copy(const void *block);

/// Undoes one `_Block_copy`.
BLOCK_EXPORT void _Block_release(const void *block);

/// For a block's copy helper: captures an object, a block or a `__block` variable.
BLOCK_EXPORT void _Block_object_assign(void *destination, const void *object, const int flags);

/// For a block's dispose helper: undoes `_Block_object_assign`.
BLOCK_EXPORT void _Block_object_dispose(const void *object, const int flags);

/// The class of blocks that capture nothing.
BLOCK_EXPORT void *_NSConcreteGlobalBlock[32];

/// The class of blocks that have not been copied.
BLOCK_EXPORT void *_NSConcreteStackBlock[32];

/// `_Block_copy`, keeping the block's type.
#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))

/// `_Block_release`, for a block of any type.
#define Block_release(...) _Block_release((const void *)(__VA_ARGS__))

#endif
