// `new` and `delete`. They need no header of the C++ library, so any clang can build and use them.
// A program may replace any, and the other forms then use its own.
#include <stdlib.h>

namespace std {
enum class align_val_t : size_t {};
struct nothrow_t {};
[[gnu::weak]] extern const nothrow_t nothrow{};
} // namespace std

using std::align_val_t, std::nothrow_t;

/// With the C++ library, this runs the new-handler or throws `std::bad_alloc`.
extern "C" [[gnu::weak]] void __bare_handle_failed_new();
extern "C" [[noreturn]] void __bare_die_of_failed_new(size_t size);

[[gnu::cold]] static void *retry(size_t size, size_t alignment) {
    for (;;) {
        if (!__bare_handle_failed_new) __bare_die_of_failed_new(size);
        __bare_handle_failed_new();
        if (void *block = aligned_alloc(alignment, size)) return block;
    }
}

template <typename Allocate>
static void *or_null(size_t size, size_t alignment, Allocate allocate) {
    // Without the library, a failure would stop the program.
    if (!__bare_handle_failed_new) return aligned_alloc(alignment, size);
    try {
        return allocate();
    } catch (...) { return nullptr; }
}

#define REPLACEABLE [[gnu::weak]]

REPLACEABLE void *operator new(size_t size) { return malloc(size) ?: retry(size, 1); }
REPLACEABLE void *operator new(size_t size, align_val_t alignment) {
    return aligned_alloc(size_t(alignment), size) ?: retry(size, size_t(alignment));
}
REPLACEABLE void *operator new[](size_t size) { return operator new(size); }
REPLACEABLE void *operator new[](size_t size, align_val_t to) { return operator new(size, to); }

REPLACEABLE void operator delete(void *block) noexcept { free(block); }
REPLACEABLE void operator delete(void *block, align_val_t) noexcept { free(block); }
REPLACEABLE void operator delete[](void *block) noexcept { operator delete(block); }
REPLACEABLE void operator delete[](void *block, align_val_t to) noexcept {
    operator delete(block, to);
}

#define OTHER_FORMS(NEW, DELETE) \
    REPLACEABLE void *NEW(size_t size, const nothrow_t &) noexcept { \
        return or_null(size, 1, [=] { return NEW(size); }); \
    } \
    REPLACEABLE void *NEW(size_t size, align_val_t to, const nothrow_t &) noexcept { \
        return or_null(size, size_t(to), [=] { return NEW(size, to); }); \
    } \
    REPLACEABLE void DELETE(void *block, size_t) noexcept { DELETE(block); } \
    REPLACEABLE void DELETE(void *block, const nothrow_t &) noexcept { DELETE(block); } \
    REPLACEABLE void DELETE(void *block, size_t, align_val_t to) noexcept { DELETE(block, to); } \
    REPLACEABLE void DELETE(void *block, align_val_t to, const nothrow_t &) noexcept { \
        DELETE(block, to); \
    }

OTHER_FORMS(operator new, operator delete)
OTHER_FORMS(operator new[], operator delete[])
