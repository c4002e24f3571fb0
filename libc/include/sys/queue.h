// BSD's linked lists, whose links lie in their elements.
#pragma once

#include <stddef.h>

#define __QUEUE_FOREACH(item, first, next) for ((item) = (first); (item); (item) = (next))
#define __QUEUE_FOREACH_SAFE(item, first, next, saved) \
    for ((item) = (first); (item) && ((saved) = (next), 1); (item) = (saved))

// Linked one way.
#define SLIST_HEAD(name, type) \
    struct name { \
        struct type *slh_first; \
    }
#define SLIST_HEAD_INITIALIZER(head) {NULL}
#define SLIST_ENTRY(type) \
    struct { \
        struct type *sle_next; \
    }
#define SLIST_FIRST(head) ((head)->slh_first)
#define SLIST_NEXT(item, link) ((item)->link.sle_next)
#define SLIST_EMPTY(head) (!SLIST_FIRST(head))
#define SLIST_FOREACH(item, head, link) \
    __QUEUE_FOREACH(item, SLIST_FIRST(head), SLIST_NEXT(item, link))
#define SLIST_FOREACH_SAFE(item, head, link, saved) \
    __QUEUE_FOREACH_SAFE(item, SLIST_FIRST(head), SLIST_NEXT(item, link), saved)
#define SLIST_INIT(head) ((void)(SLIST_FIRST(head) = NULL))
#define __SLIST_INSERT(place, item, link) \
    ((void)(SLIST_NEXT(item, link) = (place), (place) = (item)))
#define SLIST_INSERT_HEAD(head, item, link) __SLIST_INSERT(SLIST_FIRST(head), item, link)
#define SLIST_INSERT_AFTER(other, item, link) __SLIST_INSERT(SLIST_NEXT(other, link), item, link)
#define __SLIST_REMOVE(place, link) ((void)((place) = SLIST_NEXT(place, link)))
#define SLIST_REMOVE_HEAD(head, link) __SLIST_REMOVE(SLIST_FIRST(head), link)
#define SLIST_REMOVE_AFTER(other, link) __SLIST_REMOVE(SLIST_NEXT(other, link), link)
#define SLIST_REMOVE(head, item, type, link) \
    do { \
        struct type **__place = &SLIST_FIRST(head); \
        while (*__place != (item)) __place = &SLIST_NEXT(*__place, link); \
        __SLIST_REMOVE(*__place, link); \
    } while (0)

// Linked one way, with a tail.
#define STAILQ_HEAD(name, type) \
    struct name { \
        struct type *stqh_first, **stqh_last; \
    }
#define STAILQ_HEAD_INITIALIZER(head) {NULL, &(head).stqh_first}
#define STAILQ_ENTRY(type) \
    struct { \
        struct type *stqe_next; \
    }
#define STAILQ_FIRST(head) ((head)->stqh_first)
#define STAILQ_NEXT(item, link) ((item)->link.stqe_next)
#define STAILQ_EMPTY(head) (!STAILQ_FIRST(head))
#define STAILQ_FOREACH(item, head, link) \
    __QUEUE_FOREACH(item, STAILQ_FIRST(head), STAILQ_NEXT(item, link))
#define STAILQ_FOREACH_SAFE(item, head, link, saved) \
    __QUEUE_FOREACH_SAFE(item, STAILQ_FIRST(head), STAILQ_NEXT(item, link), saved)
#define STAILQ_LAST(head, type, link) \
    (STAILQ_EMPTY(head) \
         ? NULL \
         : (struct type *)((char *)(head)->stqh_last - offsetof(struct type, link)))
#define STAILQ_INIT(head) ((void)(*((head)->stqh_last = &STAILQ_FIRST(head)) = NULL))
#define __STAILQ_INSERT(head, place, item, link) \
    do { \
        __typeof__((head)->stqh_last) __place = (place); \
        if (!(STAILQ_NEXT(item, link) = *__place)) (head)->stqh_last = &STAILQ_NEXT(item, link); \
        *__place = (item); \
    } while (0)
#define STAILQ_INSERT_HEAD(head, item, link) __STAILQ_INSERT(head, &STAILQ_FIRST(head), item, link)
#define STAILQ_INSERT_TAIL(head, item, link) __STAILQ_INSERT(head, (head)->stqh_last, item, link)
#define STAILQ_INSERT_AFTER(head, other, item, link) \
    __STAILQ_INSERT(head, &STAILQ_NEXT(other, link), item, link)
#define STAILQ_REMOVE(head, item, type, link) \
    do { \
        __typeof__((head)->stqh_last) __place = &STAILQ_FIRST(head); \
        while (*__place != (item)) __place = &STAILQ_NEXT(*__place, link); \
        if (!(*__place = STAILQ_NEXT(*__place, link))) (head)->stqh_last = __place; \
    } while (0)
#define STAILQ_REMOVE_HEAD(head, link) STAILQ_REMOVE(head, STAILQ_FIRST(head), , link)

// Linked both ways. The backward link is the address of the forward link that leads here.
#define LIST_HEAD(name, type) \
    struct name { \
        struct type *lh_first; \
    }
#define LIST_HEAD_INITIALIZER(head) {NULL}
#define LIST_ENTRY(type) \
    struct { \
        struct type *le_next, **le_prev; \
    }
#define LIST_FIRST(head) ((head)->lh_first)
#define LIST_NEXT(item, link) ((item)->link.le_next)
#define LIST_EMPTY(head) (!LIST_FIRST(head))
#define LIST_FOREACH(item, head, link) \
    __QUEUE_FOREACH(item, LIST_FIRST(head), LIST_NEXT(item, link))
#define LIST_FOREACH_SAFE(item, head, link, saved) \
    __QUEUE_FOREACH_SAFE(item, LIST_FIRST(head), LIST_NEXT(item, link), saved)
#define LIST_INIT(head) ((void)(LIST_FIRST(head) = NULL))
#define __LIST_INSERT(place, item, link) \
    do { \
        __typeof__((item)->link.le_prev) __place = (item)->link.le_prev = (place); \
        if ((LIST_NEXT(item, link) = *__place)) (*__place)->link.le_prev = &LIST_NEXT(item, link); \
        *__place = (item); \
    } while (0)
#define LIST_INSERT_HEAD(head, item, link) __LIST_INSERT(&LIST_FIRST(head), item, link)
#define LIST_INSERT_AFTER(other, item, link) __LIST_INSERT(&LIST_NEXT(other, link), item, link)
#define LIST_INSERT_BEFORE(other, item, link) __LIST_INSERT((other)->link.le_prev, item, link)
#define LIST_REMOVE(item, link) \
    do { \
        __typeof__((item)->link) __links = (item)->link; \
        if ((*__links.le_prev = __links.le_next)) __links.le_next->link.le_prev = __links.le_prev; \
    } while (0)

// Linked both ways, with a tail. A head and an entry are laid out alike.
#define TAILQ_HEAD(name, type) \
    struct name { \
        struct type *tqh_first, **tqh_last; \
    }
#define TAILQ_HEAD_INITIALIZER(head) {NULL, &(head).tqh_first}
#define TAILQ_ENTRY(type) \
    struct { \
        struct type *tqe_next, **tqe_prev; \
    }
#define TAILQ_FIRST(head) ((head)->tqh_first)
#define TAILQ_NEXT(item, link) ((item)->link.tqe_next)
#define TAILQ_EMPTY(head) (!TAILQ_FIRST(head))
#define TAILQ_FOREACH(item, head, link) \
    __QUEUE_FOREACH(item, TAILQ_FIRST(head), TAILQ_NEXT(item, link))
#define TAILQ_FOREACH_SAFE(item, head, link, saved) \
    __QUEUE_FOREACH_SAFE(item, TAILQ_FIRST(head), TAILQ_NEXT(item, link), saved)
#define __TAILQ_OWNER(place) (*((__typeof__(place) *)(place))[1])
#define TAILQ_LAST(head, name) __TAILQ_OWNER((head)->tqh_last)
#define TAILQ_PREV(item, name, link) __TAILQ_OWNER((item)->link.tqe_prev)
#define TAILQ_FOREACH_REVERSE(item, head, name, link) \
    __QUEUE_FOREACH(item, TAILQ_LAST(head, name), TAILQ_PREV(item, name, link))
#define TAILQ_INIT(head) ((void)(*((head)->tqh_last = &TAILQ_FIRST(head)) = NULL))
#define __TAILQ_INSERT(backward, item, link) \
    do { \
        __typeof__(&(item)->link.tqe_prev) __backward = (backward); \
        TAILQ_NEXT(item, link) = **__backward; \
        *((item)->link.tqe_prev = *__backward) = (item); \
        *__backward = &TAILQ_NEXT(item, link); \
    } while (0)
#define __TAILQ_BACKWARD(head, next, link) ((next) ? &(next)->link.tqe_prev : &(head)->tqh_last)
#define TAILQ_INSERT_HEAD(head, item, link) \
    __TAILQ_INSERT(__TAILQ_BACKWARD(head, TAILQ_FIRST(head), link), item, link)
#define TAILQ_INSERT_TAIL(head, item, link) __TAILQ_INSERT(&(head)->tqh_last, item, link)
#define TAILQ_INSERT_AFTER(head, other, item, link) \
    __TAILQ_INSERT(__TAILQ_BACKWARD(head, TAILQ_NEXT(other, link), link), item, link)
#define TAILQ_INSERT_BEFORE(other, item, link) __TAILQ_INSERT(&(other)->link.tqe_prev, item, link)
#define TAILQ_REMOVE(head, item, link) \
    do { \
        __typeof__((item)->link) __links = (item)->link; \
        *__TAILQ_BACKWARD(head, __links.tqe_next, link) = __links.tqe_prev; \
        *__links.tqe_prev = __links.tqe_next; \
    } while (0)
