// C++ values thrown and caught, among Objective-C's own exceptions.
#include "check.h"

struct Named {
    const char *name = "named";
};
struct Shared {
    int number = 7;
};
struct Hidden {};
struct Left : virtual Shared {
    long padding = 0;
    virtual ~Left() {}
};
struct Failure : Left, Named, private Hidden {
    Failure() {}
    Failure(const Failure &) { note("copied"); }
    ~Failure() { note("destroyed"); }
};
struct Worse : Failure {};
struct One : Named {};
struct Twice : One, Failure {};
enum class Code { bad = 3 };

/// Whether `catch (Wanted)` takes the value, and `test` likes what it gets.
template <class Wanted, class Value, class Test> static bool catches(Value value, Test test) {
    try {
        throw value;
    } catch (Wanted caught) { return test(caught); } catch (...) {
        return false;
    }
}

static const auto anything = [](auto) { return true; };

static void a_built_in_value_matches_only_its_own_type() {
    CHECK(catches<int>(42, [](int it) { return it == 42; }));
    CHECK(catches<const double &>(1.5, [](double it) { return it == 1.5; }));
    CHECK(catches<Code>(Code::bad, [](Code it) { return it == Code::bad; }));
    CHECK(!catches<long>(42, anything) && !catches<int>(Code::bad, anything) &&
          !catches<id>(42, anything));
    CHECK(!catches<NSObject *>(42, anything) &&
          !catches<int>([[NSObject new] autorelease], anything));
}

static void a_pointer_may_gain_const_or_become_a_base() {
    static Worse worse;
    CHECK(catches<const char *>("text", [](const char *it) { return !strcmp(it, "text"); }));
    CHECK(catches<const Named *>(&worse, [](const Named *it) { return it == &worse; }));
    static Twice twice;
    CHECK(catches<One *>(&twice, anything) && !catches<Named *>(&twice, anything));
    CHECK(catches<void *>(&worse, [](void *it) { return it == &worse; }));
    CHECK(catches<Shared *>((Worse *)nullptr, [](Shared *it) { return !it; }));
    CHECK(catches<Named *>(nullptr, [](Named *it) { return !it; }));
    CHECK(!catches<char *>("text", anything) && !catches<Worse *>((Failure *)&worse, anything));
}

static void a_class_is_caught_as_any_public_base_and_destroyed_once() {
    CHECK_NO_LEAK({
        try {
            try {
                try {
                    throw Worse();
                } catch (Hidden &) { note("hidden"); } catch (Named &named) {
                    note(named.name);
                    throw;
                }
            } catch (Shared &shared) {
                CHECK_EQ(shared.number, 7);
                throw;
            }
        } catch (Failure copy) { note("caught"); }
        CHECK_NOTES("named copied caught destroyed destroyed");
    });
}

struct Stillborn {
    Stillborn() { throw 1; }
    ~Stillborn() { note("destroyed"); }
};

static void a_value_that_cannot_be_built_is_not_thrown() {
    CHECK_NO_LEAK(try { throw Stillborn(); } catch (int) { note("int"); } CHECK_NOTES("int"));
}

@interface Throwing : NSObject
@end
@implementation Throwing
+ (void)initialize {
    throw 5;
}
@end

static void a_value_passes_through_objective_c_and_the_runtime() {
    try {
        @try {
            [Throwing class];
        } @catch (id object) { note("object"); } @finally {
            note("finally");
        }
    } catch (int number) { note(number == 5 ? "five" : "other"); }
    CHECK_NOTES("finally five");
}

int main() {
    RUN(a_built_in_value_matches_only_its_own_type);
    RUN(a_pointer_may_gain_const_or_become_a_base);
    RUN(a_class_is_caught_as_any_public_base_and_destroyed_once);
    RUN(a_value_that_cannot_be_built_is_not_thrown);
    RUN(a_value_passes_through_objective_c_and_the_runtime);
    return failures != 0;
}
