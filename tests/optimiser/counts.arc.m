// Objects die just where they do without the optimiser, whatever it has borrowed or put off.
#include "../runtime/check.h"

@interface Cell : NSObject
@property(nonatomic, strong) Cell *next;
@property(nonatomic, weak) Cell *watched;
@property(nonatomic) const char *name;
@end

static Cell *global;

@implementation Cell
+ (instancetype)named:(const char *)name {
    Cell *cell = [self new];
    cell.name = name;
    return cell;
}
- (void)dealloc {
    note(_name);
    if (_watched) note("saw-it");
}
- (void)dropGlobalThenUse:(Cell *)argument {
    global = nil;
    note("using");
    note(argument.name);
}
- (void)dropNextThenUseIt {
    Cell *next = self.next;
    self.next = nil;
    note("using");
    note(next.name);
}
- (Cell *)last {
    Cell *cell = self;
    while (cell.next) cell = cell.next;
    return cell;
}
@end

static void an_argument_outlives_its_last_other_owner(void) {
    Cell *user = [Cell named:"user"];
    global = [Cell named:"global"];
    [user dropGlobalThenUse:global];
    CHECK_NOTES("using global global");
}

static void a_local_outlives_the_ivar_that_it_came_from(void) {
    Cell *head = [Cell named:"head"];
    head.next = [Cell named:"next"];
    [head dropNextThenUseIt];
    CHECK_NOTES("using next next");
}

static void a_result_that_nobody_keeps_dies_at_once(void) {
    [Cell named:"unwanted"];
    note("after");
    CHECK_NOTES("unwanted after");
}

static void a_walk_leaves_every_count_as_it_was(void) {
    Cell *head = [Cell named:"a"];
    for (int i = 0; i < 2; i++) head.last.next = [Cell named:i ? "c" : "b"];
    head = nil;
    CHECK_NOTES("a b c");
}

static void a_dying_owner_reads_as_nil(void) {
    Cell *owner = [Cell named:"owner"];
    owner.next = [Cell named:"owned"];
    owner.next.watched = owner;
    owner = nil;
    CHECK_NOTES("owner owned");
}

int main(void) {
    RUN(an_argument_outlives_its_last_other_owner);
    RUN(a_local_outlives_the_ivar_that_it_came_from);
    RUN(a_result_that_nobody_keeps_dies_at_once);
    RUN(a_walk_leaves_every_count_as_it_was);
    RUN(a_dying_owner_reads_as_nil);
    return failures;
}
