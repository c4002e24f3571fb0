// Throwing and catching, and the hooks that change them.
#include "mortal.h"
#include <objc/objc-exception.h>
#include <objc/objc-sync.h>

CLASS(Problem, Mortal)
CLASS(Disaster, Problem)

__attribute__((noinline)) static void fail(id exception) { @throw exception; }

static void classify(id exception) {
    @try {
        fail(exception);
    } @catch (Disaster *disaster) { note("disaster"); } @catch (Mortal *mortal) {
        note("mortal");
    } @catch (NSObject *object) { note("object"); } @catch (id anything) {
        note(anything ? "id" : "nil");
    }
}

static void the_first_clause_that_fits_catches(void) {
    classify([[Disaster new] autorelease]);
    classify([[Problem new] autorelease]);
    classify([[NSObject new] autorelease]);
    classify([Disaster class]);
    classify(nil);
    CHECK_NOTES("disaster mortal object object nil");
}

static void an_exception_lives_until_its_last_catch_ends(void) {
    id exception = mortal("died");
    @try {
        @try {
            fail(exception);
        } @catch (id inner) {
            [exception release];
            note("inner");
            @throw;
        } @finally { note("finally"); }
    } @catch (id outer) { note(outer == exception ? "outer" : "wrong"); }
    CHECK_NOTES("inner finally outer died");
}

static int leaveEarly(void) {
    for (int i = 0;; i++) {
        @try {
            if (i == 0) continue;
            fail(nil);
        } @catch (...) { return i; } @finally {
            note("finally");
        }
    }
}

static void finally_runs_on_every_way_out(void) {
    CHECK_NO_LEAK(CHECK_EQ(leaveEarly(), 1));
    CHECK_NOTES("finally finally finally finally");
}

static void exceptions_nest_and_replace_each_other(void) {
    CHECK_NO_LEAK({
        id first = [[Problem new] autorelease], second = [[Disaster new] autorelease];
        @try {
            @try {
                fail(first);
            } @catch (id caught) {
                classify(second);
                @throw;
            }
        } @catch (id caught) { CHECK_EQ(caught, first); } @
        try {
            @try {
                fail(first);
            } @finally { fail(second); }
        } @catch (id caught) { CHECK_EQ(caught, second); }
        CHECK([first retainCount] == 1 && [second retainCount] == 1);
    });
}

static void countCleanup(int **count) { ++**count; }

static void descend(int depth, int *cleanups, id lock) {
    __attribute__((cleanup(countCleanup), unused)) int *count = cleanups;
    volatile char variable[depth + 1];
    variable[0] = 0;
    @synchronized(lock) {
        depth ? descend(depth - 1, cleanups, lock) : fail(nil);
    }
}

static void cleanups_run_and_locks_open_on_the_way(void) {
    id lock = [[NSObject new] autorelease];
    int cleanups = 0;
    @try {
        descend(200, &cleanups, lock);
    } @catch (...) { CHECK_EQ(cleanups, 201); }
    CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

__attribute__((noinline)) static void spoilRegistersAndThrow(void) {
    __asm__ volatile("mov x19, #0; mov x23, #0; mov x28, #0; movi d8, #0; movi d15, #0" ::
                         : "x19", "x23", "x28", "d8", "d15");
    fail(nil);
}

static void a_catch_sees_its_frames_registers(void) {
    static volatile long whole = 3;
    static volatile double fraction = 0.5;
    long a = whole, b = whole + 1, c = whole + 2;
    double x = fraction, y = fraction + 1;
    @try {
        spoilRegistersAndThrow();
    } @catch (...) { note("caught"); }
    CHECK_NOTES("caught");
    CHECK(a == 3 && b == 4 && c == 5 && x == 0.5 && y == 1.5);
}

static int compareAndThrow(const void *a, const void *b) { @throw [NSObject class]; }

static void an_exception_passes_through_the_c_library(void) {
    int numbers[] = {2, 1};
    @try {
        qsort(numbers, 2, sizeof *numbers, compareAndThrow);
    } @catch (id caught) { note("caught"); }
    CHECK_NOTES("caught");
}

static id upgrade(id exception) {
    note("preprocess");
    return [[Disaster new] autorelease];
}
static int onlyMortal(Class clause, id exception) { return clause == [Mortal class]; }

static void hooks_change_what_is_thrown_and_what_matches(void) {
    id object = [[NSObject new] autorelease];
    objc_exception_preprocessor preprocessor = objc_setExceptionPreprocessor(upgrade);
    CHECK_EQ(preprocessor(object), object);
    classify(object);
    CHECK_NOTES("preprocess disaster");
    CHECK_EQ(objc_setExceptionPreprocessor(preprocessor), upgrade);

    objc_exception_matcher matcher = objc_setExceptionMatcher(onlyMortal);
    CHECK(matcher([NSObject class], object) && !matcher([Mortal class], object));
    classify(object);
    CHECK_NOTES("mortal");
    CHECK_EQ(objc_setExceptionMatcher(matcher), onlyMortal);
}

int main(void) {
    RUN(the_first_clause_that_fits_catches);
    RUN(an_exception_lives_until_its_last_catch_ends);
    RUN(finally_runs_on_every_way_out);
    RUN(exceptions_nest_and_replace_each_other);
    RUN(cleanups_run_and_locks_open_on_the_way);
    RUN(a_catch_sees_its_frames_registers);
    RUN(an_exception_passes_through_the_c_library);
    RUN(hooks_change_what_is_thrown_and_what_matches);
    return failures != 0;
}
