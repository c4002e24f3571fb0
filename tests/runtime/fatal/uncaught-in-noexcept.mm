// An exception meets a C++ function that promised not to throw.
#include "../check.h"

CLASS(Mishap, NSObject)

static void fail() { @throw [Mishap new]; }
static void promise() noexcept { fail(); }

int main() {
    @try {
        promise();
    } @catch (...) {}
}
