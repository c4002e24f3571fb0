// Each of the four lists of <sys/queue.h>, changed at its head, in its middle and at its tail.
#include "check.h"
#include <sys/queue.h>

static struct Node {
    char name;
    SLIST_ENTRY(Node) single;
    STAILQ_ENTRY(Node) tailed;
    LIST_ENTRY(Node) twin;
    TAILQ_ENTRY(Node) full;
} nodes[] = {{'a'}, {'b'}, {'c'}, {'d'}}, *a = nodes, *b = nodes + 1, *c = nodes + 2,
  *d = nodes + 3, *each, *next;

#define SHOW(KIND, head, link) \
    KIND##_FOREACH(each, head, link) putchar(each->name); \
    putchar('\n')

int main(void) {
    SLIST_HEAD(, Node) single = SLIST_HEAD_INITIALIZER(single);
    SLIST_INSERT_HEAD(&single, b, single);
    SLIST_INSERT_HEAD(&single, a, single);
    SLIST_INSERT_AFTER(b, c, single);
    SLIST_REMOVE(&single, b, Node, single);
    SHOW(SLIST, &single, single);

    STAILQ_HEAD(, Node) tailed = STAILQ_HEAD_INITIALIZER(tailed);
    STAILQ_INSERT_HEAD(&tailed, a, tailed);
    STAILQ_INSERT_TAIL(&tailed, c, tailed);
    STAILQ_INSERT_AFTER(&tailed, a, b, tailed);
    STAILQ_REMOVE(&tailed, c, Node, tailed);
    STAILQ_INSERT_TAIL(&tailed, d, tailed);
    STAILQ_REMOVE_HEAD(&tailed, tailed);
    CHECK(STAILQ_LAST(&tailed, Node, tailed) == d);
    SHOW(STAILQ, &tailed, tailed);

    LIST_HEAD(, Node) twin = LIST_HEAD_INITIALIZER(twin);
    LIST_INSERT_HEAD(&twin, c, twin);
    LIST_INSERT_BEFORE(c, a, twin);
    LIST_INSERT_AFTER(a, b, twin);
    LIST_REMOVE(LIST_FIRST(&twin), twin);
    SHOW(LIST, &twin, twin);

    TAILQ_HEAD(Full, Node) full;
    TAILQ_INIT(&full);
    CHECK(!TAILQ_LAST(&full, Full));
    TAILQ_INSERT_TAIL(&full, c, full);
    TAILQ_INSERT_HEAD(&full, a, full);
    TAILQ_INSERT_BEFORE(c, b, full);
    TAILQ_INSERT_AFTER(&full, c, d, full);
    TAILQ_FOREACH_REVERSE(each, &full, Full, full) putchar(each->name);
    TAILQ_FOREACH_SAFE(each, &full, full, next) if (each != b) TAILQ_REMOVE(&full, each, full);
    CHECK(TAILQ_LAST(&full, Full) == b);
    SHOW(TAILQ, &full, full);
}
