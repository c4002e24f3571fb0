// What `operator new` does when there is no memory.
#include <atomic>
#include <new>

static constinit std::atomic<std::new_handler> handler;

std::new_handler std::set_new_handler(new_handler next) noexcept { return handler.exchange(next); }
std::new_handler std::get_new_handler() noexcept { return handler; }

extern "C" void __bare_handle_failed_new() {
    std::new_handler current = handler;
    if (!current) throw std::bad_alloc();
    current();
}

/// The linker is asked for this, so that it takes this file and still drops what nothing calls.
extern "C" const char __bare_links_new_handler = 0;
