// LLVM's pattern-defeating quicksort, which takes a third of the time of musl's smoothsort. It is
// not Rust's, since a comparator may throw, jump out, or contradict itself.
#include "src/stdlib/qsort_util.h"

using Item = const void *;

extern "C" void qsort_r(void *items, size_t count, size_t size, int (*compare)(Item, Item, void *),
                        void *context) {
    auto is_less = [=](Item a, Item b) { return compare(a, b, context) < 0; };
    LIBC_NAMESPACE::internal::unstable_sort(items, count, size, is_less);
}

extern "C" void qsort(void *items, size_t count, size_t size, int (*compare)(Item, Item)) {
    auto is_less = [=](Item a, Item b) { return compare(a, b) < 0; };
    LIBC_NAMESPACE::internal::unstable_sort(items, count, size, is_less);
}

extern "C" void qsort_b(void *items, size_t count, size_t size, int (^compare)(Item, Item)) {
    auto call = [](Item a, Item b, void *block) { return ((int (^)(Item, Item))block)(a, b); };
    qsort_r(items, count, size, call, (void *)compare);
}

extern "C" void __darwin_qsort_r(void *items, size_t count, size_t size, void *context,
                                 int (*compare)(void *, Item, Item)) {
    qsort_b(items, count, size, ^(Item a, Item b) { return compare(context, a, b); });
}
