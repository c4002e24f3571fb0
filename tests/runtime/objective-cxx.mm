// C++ inside Objective-C, with no C++ library.
#include "mortal.h"
#include <Block.h>

template <char Letter> struct Part {
    int value = Letter;
    static void say(char what) {
        const char event[] = {what, Letter, 0};
        note(event);
    }
    Part() { say('+'); }
    Part(const Part &other) : value(other.value) { say('='); }
    Part &operator=(const Part &other) {
        value = other.value;
        return *this;
    }
    ~Part() { say('-'); }
};

@interface Upper : NSObject {
    Part<'a'> a;
}
@end
@implementation Upper
@end
CLASS(Middle, Upper)
@interface Lower : Middle {
    Part<'b'> b;
    Part<'c'> c;
}
@end
@implementation Lower
@end

static void ivars_are_built_from_the_root_down_and_destroyed_in_reverse() {
    for (int warm = 0; warm < 2; warm++) {
        id object = [Lower alloc];
        CHECK_NOTES("+a +b +c");
        CHECK(isaOf(object).has_cxx_dtor);
        [object release];
        CHECK_NOTES("-c -b -a");
    }
    long bytes[4] = {};
    objc_destructInstance(objc_constructInstance([Middle class], bytes));
    object_dispose(class_createInstance(newClass([Middle class], "Made"), 0));
    CHECK_NOTES("+a -a +a -a");
}

static id refuse(id, SEL) { return nil; }
static id throwInstead(id, SEL) { @throw [NSObject class]; }

static void a_failed_constructor_undoes_the_allocation() {
    Method construct = class_getInstanceMethod([Lower class], sel_registerName(".cxx_construct"));
    method_setImplementation(construct, (IMP)refuse);
    _objc_setBadAllocHandler([](Class cls) -> id {
        note(class_getName(cls));
        return nil;
    });
    CHECK_NO_LEAK(CHECK(!class_createInstance([Lower class], 0)); CHECK_NOTES("+a -a"));
    CHECK_NO_LEAK(CHECK(![Lower alloc]); CHECK_NOTES("+a -a Lower"));
    long bytes[4] = {};
    CHECK(!objc_constructInstance([Lower class], bytes));
    CHECK_NOTES("+a -a");
    method_setImplementation(construct, (IMP)throwInstead);
    CHECK_NO_LEAK(
        @try { [Lower alloc]; } @catch (...) { note("caught"); } CHECK_NOTES("+a -a caught"));
}

@interface Keeper : NSObject
@property(atomic) Part<'p'> part;
@end
@implementation Keeper
@end

static void an_atomic_property_uses_the_types_own_copying() {
    Keeper *keeper = [[Keeper new] autorelease];
    Part<'p'> part;
    part.value = 5;
    keeper.part = part;
    notes[0] = 0;
    CHECK_EQ(keeper.part.value, 5);
    CHECK_NOTES("=p -p");
}

static void blocks_copy_and_destroy_what_they_capture() {
    int (^heap)();
    {
        __block Part<'s'> shared;
        Part<'v'> value;
        heap = (int (^)())[(id) ^ { return shared.value + value.value; } copy];
        shared.value = 1;
        notes[0] = 0;
    }
    CHECK_NOTES("-v -v -s");
    CHECK_EQ(heap(), 1 + 'v');
    Block_release(heap);
    CHECK(!strcmp(notes, "-v -s") || !strcmp(notes, "-s -v"));
}

struct Shape {
    virtual int sides() const = 0;
    virtual ~Shape() {}
};
struct Named {
    virtual const char *name() const { return "named"; }
};
struct Square : Shape {
    Part<'q'> part;
    int sides() const override { return 4; }
};
struct NamedSquare : Square, Named {};
struct alignas(256) Aligned {
    char byte;
};

static void new_and_delete_use_the_heap() {
    CHECK_NO_LEAK({
        Shape *volatile shape = new NamedSquare;
        CHECK_EQ(shape->sides(), 4);
        delete shape;
        delete[] new Part<'e'>[ 2 ];
        CHECK_NOTES("+q -q +e +e -e -e");
        Aligned *volatile aligned = new Aligned;
        CHECK_EQ((uintptr_t)aligned % 256, 0);
        delete aligned;
    });
}

static int attempts;

static int once() {
    static int value = [] {
        if (attempts++ == 0) @throw [NSObject class];
        return 7;
    }();
    return value;
}

static void a_function_static_is_tried_again_after_a_throw() {
    @try {
        once();
    } @catch (...) { note("caught"); }
    CHECK_NOTES("caught");
    CHECK(once() == 7 && once() == 7 && attempts == 2);
}

static void throwPast(id exception) {
    Part<'l'> local;
    @throw exception;
}

static void cxx_frames_destroy_locals_and_catch_objects() {
    id exception = [[Mortal new] autorelease];
    @try {
        try {
            try {
                throwPast(exception);
            } catch (Keeper *wrong) { note("wrong"); } catch (Named &) {
                note("named");
            } catch (Mortal *caught) {
                note(caught == exception ? "mortal" : "other");
                throw;
            }
        } catch (...) {
            note("anything");
            throw;
        }
    } @catch (Mortal *caught) { note("objc"); }
    CHECK_NOTES("+l -l mortal anything objc");
    CHECK_EQ([exception retainCount], 1);
}

int main() {
    RUN(ivars_are_built_from_the_root_down_and_destroyed_in_reverse);
    RUN(a_failed_constructor_undoes_the_allocation);
    RUN(an_atomic_property_uses_the_types_own_copying);
    RUN(blocks_copy_and_destroy_what_they_capture);
    RUN(new_and_delete_use_the_heap);
    RUN(a_function_static_is_tried_again_after_a_throw);
    RUN(cxx_frames_destroy_locals_and_catch_objects);
    return failures != 0;
}
