// dynamic_cast, typeid, and the conversions that a catch makes.
#include "check.h"
#include <any>
#include <cxxabi.h>
#include <typeinfo>

struct Top {
    virtual ~Top() = default;
};
struct Left : virtual Top {
    int left;
};
struct Right : virtual Top {
    int right;
};
struct Diamond : Left, Right {};

struct Part {
    virtual ~Part() = default;
};
struct One : Part {};
struct Two : Part {};
struct Side {
    virtual ~Side() = default;
};
struct Twice : One, Two, Side {};

struct Secretive : Side, private One {
    ::Part *part() { return this; }
};

template <typename To, typename From> static To *cast(From *from) {
    From *volatile hidden = from;
    return dynamic_cast<To *>(hidden);
}

template <typename Caught, typename Thrown> static bool catches(Thrown value) {
    try {
        throw value;
    } catch (Caught) { return true; } catch (...) {
        return false;
    }
}

static void cast_in_each_direction() {
    Diamond diamond;
    Top *top = &diamond;
    CHECK(cast<Diamond>(top) == &diamond && cast<Right>(top) == &diamond && !cast<Part>(top));
    CHECK(cast<Right>((Left *)&diamond) == &diamond &&
          cast<Diamond>((Right *)&diamond) == &diamond);
    Left left;
    CHECK(!cast<Diamond>((Top *)&left) && cast<void>((Right *)&diamond) == &diamond);

    Twice twice;
    Part *second = (Two *)&twice;
    CHECK(cast<Twice>(second) == &twice && cast<One>(second) == &twice);
    CHECK(!cast<Part>((Side *)&twice));

    Secretive secretive;
    CHECK(cast<One>(secretive.part()) && !cast<Secretive>(secretive.part()));
    CHECK(!cast<Side>(secretive.part()) && !cast<One>((Side *)&secretive));
    try {
        (void)dynamic_cast<Part &>(*top);
    } catch (const std::bad_cast &error) { puts(error.what()); }
    char *name = abi::__cxa_demangle(typeid(*top).name(), nullptr, nullptr, nullptr);
    puts(name);
    free(name);
    CHECK(typeid(*top) == typeid(Diamond) && typeid(int[2]) != typeid(int[3]));
    CHECK(std::any_cast<int>(std::any(7)) == 7);
}

static void quiet() noexcept {}

static void catch_by_conversion() {
    int *pointer = nullptr;
    CHECK(catches<const int *const *>(&pointer) && !catches<const int **>(&pointer));
    CHECK(catches<const int Left::*>(&Left::left) && !catches<int Right::*>(&Left::left));
    CHECK(catches<void (*)()>(quiet) && !catches<void *>(quiet));
    CHECK(!catches<void (*)() noexcept>((void (*)())quiet));
    CHECK(catches<Top &>(Diamond()) && !catches<Part &>(Twice()) && !catches<One &>(Secretive()));
    try {
        throw nullptr;
    } catch (int Left::*member) { CHECK(member == nullptr); }
}

int main() {
    cast_in_each_direction();
    catch_by_conversion();
}
