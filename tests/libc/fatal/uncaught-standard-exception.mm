// The program's handler runs, sees the exception and calls the one before it, which names it.
#include <cstdio>
#include <stdexcept>

static std::terminate_handler earlier;

int main() {
    earlier = std::set_terminate([] {
        if (std::current_exception()) std::fputs("the handler ran\n", stderr);
        earlier();
    });
    throw std::out_of_range("no such row");
}
