// LLVM's vector routines, where musl goes byte by byte. Its `memcpy` and `memset` are Arm's own.
#include "src/string/memory_utils/inline_bcmp.h"
#include "src/string/memory_utils/inline_memcmp.h"
#include "src/string/memory_utils/inline_memmove.h"

using namespace LIBC_NAMESPACE;

extern "C" {

void *memcpy(void *, const void *, size_t);

int memcmp(const char *a, const char *b, size_t size) {
    if (size >= 8 && size <= 16)
        return int(generic::Memcmp<uint64_t>::head_tail(CPtr(a), CPtr(b), size));
    // Finding that a block is equal takes half as long as ordering it.
    for (; size > 64 && inline_bcmp(a, b, 64) == 0; size -= 64) a += 64, b += 64;
    return inline_memcmp(a, b, size);
}

int bcmp(const void *a, const void *b, size_t size) { return inline_bcmp(a, b, size); }

void *memmove(void *to, const void *from, size_t size) {
    if (size > 128 && is_disjoint(to, from, size)) return memcpy(to, from, size);
    inline_memmove(to, from, size);
    return to;
}
}
