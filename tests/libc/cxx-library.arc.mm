// run: -std=c++20
// Threads, exceptions that are kept and thrown again, running out of memory, text and files.
#import <Foundation/Foundation.h>

#include "check.h"
#include <charconv>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <limits>
#include <random>
#include <thread>
#include <vector>

struct Counted : std::runtime_error {
    static inline std::atomic<int> live;
    Counted() : runtime_error("counted") { live++; }
    Counted(const Counted &other) : runtime_error(other) { live++; }
    ~Counted() { live--; }
};

static void pass_exceptions_between_threads() {
    std::promise<void> promise;
    std::shared_future<void> future = promise.get_future();
    std::mutex mutex;
    int caught = 0;
    std::vector<std::jthread> threads;
    for (int i = 0; i < 4; i++) {
        threads.emplace_back([&, future] {
            try {
                future.get();
            } catch (const std::exception &error) {
                std::lock_guard guard(mutex);
                caught += !strcmp(error.what(), "counted");
            }
        });
    }
    promise.set_exception(std::make_exception_ptr(Counted()));
    threads.clear();
    CHECK(caught == 4 && Counted::live == 1);
}

static void keep_an_exception() {
    struct Watcher {
        ~Watcher() { std::cout << std::uncaught_exceptions() << " in flight\n"; }
    };
    std::exception_ptr kept;
    try {
        Watcher watcher;
        throw Counted();
    } catch (...) {
        Watcher watcher;
        kept = std::current_exception();
    }
    try {
        std::rethrow_exception(kept);
    } catch (const Counted &) { CHECK(std::current_exception() == kept && Counted::live == 1); }
    CHECK(!std::current_exception());
    @try {
        std::async(std::launch::async, [] { @throw @"an object"; }).get();
    } @catch (NSString *text) { std::cout << text.UTF8String << std::endl; }
}

static void run_out_of_memory() {
    volatile size_t huge = size_t(1) << 50;
    std::set_new_handler(
        [] { std::cout << "the handler gives up\n", std::set_new_handler(nullptr); });
    try {
        char *volatile bytes = new char[huge];
    } catch (const std::bad_alloc &error) { std::cout << error.what() << '\n'; }
    char *volatile bytes = new (std::nothrow) char[huge];
    CHECK(!bytes);
}

static void use_files() {
    namespace fs = std::filesystem;
    fs::path folder =
        fs::temp_directory_path() / ("bare-objc-" + std::to_string(std::random_device()()));
    fs::create_directories(folder / "inner");
    std::ofstream(folder / "inner/a") << 0.1L << ' ' << std::numeric_limits<double>::infinity();
    fs::copy_file(folder / "inner/a", folder / "b");
    std::cout << std::ifstream(folder / "b").rdbuf() << ", " << fs::remove_all(folder)
              << " removed\n";
    char text[32] = "";
    std::to_chars(text, text + sizeof text, 1.0 / 3);
    std::cout << text << '\n';
}

int main() {
    pass_exceptions_between_threads();
    keep_an_exception();
    CHECK(Counted::live == 0);
    run_out_of_memory();
    use_files();
}
