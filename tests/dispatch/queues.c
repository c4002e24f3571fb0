// Queues, groups, semaphores and blocks, from plain C.
#include <Block.h>
#include <pthread.h>
#include <time.h>

#include "check.h"

static dispatch_semaphore_t done;

static void signal_done(void *unused) { dispatch_semaphore_signal(done); }
static void count(void *counter) { ++*(atomic_int *)counter; }
static void count_index(void *sum, size_t index) { *(atomic_long *)sum += index; }

static void serial_queues_keep_order(void) {
    dispatch_queue_t queue = dispatch_queue_create("order", DISPATCH_QUEUE_SERIAL);
    __block int next = 0;
    for (int number = 0; number < 300; number++) {
        dispatch_block_t step = ^{ CHECK(next++ == number); };
        (number % 50 == 49 ? dispatch_sync : dispatch_async)(queue, step);
    }
    CHECK(next == 300);

    pthread_t caller = pthread_self();
    dispatch_sync(queue, ^{
        CHECK(pthread_equal(pthread_self(), caller));
        CHECK(!strcmp(dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL), "order"));
        CHECK(dispatch_get_current_queue() == queue);
        dispatch_assert_queue_barrier(queue);
    });
    dispatch_assert_queue_not(queue);
    CHECK(!strcmp(dispatch_queue_get_label(NULL), "com.apple.main-thread"));

    atomic_int calls = 0;
    dispatch_async_f(queue, &calls, count);
    dispatch_barrier_async_f(queue, &calls, count);
    dispatch_sync_f(queue, &calls, count);
    dispatch_async_and_wait_f(queue, &calls, count);
    CHECK(calls == 4);
    dispatch_release(queue);
}

static void barriers_run_alone(void) {
    dispatch_queue_t queue = dispatch_queue_create("table", DISPATCH_QUEUE_CONCURRENT);
    static atomic_int readers, reads;
    __block int writes = 0;
    for (int round = 0; round < 20; round++) {
        for (int reader = 0; reader < 5; reader++)
            (reader == 3 ? dispatch_sync : dispatch_async)(queue, ^{
                readers++;
                CHECK(writes == round);
                reads++, readers--;
            });
        dispatch_block_t write = ^{ CHECK(readers == 0 && reads == 5 * ++writes); };
        dispatch_block_t flagged = dispatch_block_create(DISPATCH_BLOCK_BARRIER, write);
        round % 2 ? dispatch_async(queue, flagged) : dispatch_barrier_async(queue, write);
        Block_release(flagged);
    }
    dispatch_barrier_sync(queue, ^{ CHECK(writes == 20); });

    // Readers do not exclude each other, even on one thread.
    dispatch_sync(queue, ^{ dispatch_sync(queue, ^{ writes++; }); });
    dispatch_barrier_sync(GLOBAL, ^{ dispatch_barrier_sync(GLOBAL, ^{ writes++; }); });
    CHECK(writes == 22);
    dispatch_release(queue);
}

static void the_pool_grows_when_its_threads_block(void) {
    enum { COUNT = 20 };
    dispatch_semaphore_t go = dispatch_semaphore_create(0);
    dispatch_group_t group = dispatch_group_create();
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    for (int number = 0; number < COUNT; number++)
        dispatch_group_async(group, GLOBAL, ^{
            dispatch_semaphore_signal(done);
            if (number % 2) pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex);
            AWAIT(go);
        });
    for (int number = 0; number < COUNT; number++) AWAIT(done);
    CHECK(dispatch_group_wait(group, DISPATCH_TIME_NOW) != 0);
    pthread_mutex_unlock(&mutex);
    for (int number = 0; number < COUNT; number++) dispatch_semaphore_signal(go);
    AWAIT_GROUP(group);

    // Work that spins does not hold up a serial queue.
    static atomic_bool may_stop;
    dispatch_queue_t queue = dispatch_queue_create(NULL, NULL);
    for (int number = 0; number < 12; number++)
        dispatch_group_async(group, GLOBAL, ^{
            while (!may_stop) __asm__("yield");
        });
    dispatch_async(queue, ^{ may_stop = true; });
    AWAIT_GROUP(group);
    dispatch_release(queue), dispatch_release(group), dispatch_release(go);
}

static void targets_serialise_and_pass_on_specifics(void) {
    static char key, other_key;
    static atomic_int inside, destroyed;
    dispatch_queue_t base = dispatch_queue_create("base", NULL);
    dispatch_queue_t wide =
        dispatch_queue_create_with_target("wide", DISPATCH_QUEUE_CONCURRENT, base);
    dispatch_queue_t narrow = dispatch_queue_create("narrow", NULL);
    dispatch_set_target_queue(narrow, wide);
    dispatch_queue_set_specific(base, &key, &destroyed, count);
    dispatch_queue_set_specific(narrow, &other_key, &destroyed, count);

    dispatch_group_t group = dispatch_group_create();
    dispatch_block_t alone = ^{
        CHECK(inside++ == 0);
        CHECK(dispatch_get_specific(&key) == &destroyed);
        dispatch_assert_queue(base);
        inside--;
    };
    for (int number = 0; number < 40; number++) {
        dispatch_group_async(group, number % 2 ? wide : narrow, alone);
        if (number % 8 == 0) dispatch_sync(narrow, alone);
    }
    AWAIT_GROUP(group);
    dispatch_sync(narrow, ^{
        CHECK(dispatch_get_specific(&other_key) && dispatch_get_current_queue() == narrow);
    });
    dispatch_sync(base, ^{ CHECK(!dispatch_get_specific(&other_key)); });
    CHECK(!dispatch_get_specific(&key) && !dispatch_queue_get_specific(wide, &key));

    dispatch_queue_set_specific(narrow, &other_key, NULL, NULL);
    EVENTUALLY(destroyed == 1);
    dispatch_set_context(wide, &destroyed);
    dispatch_set_finalizer_f(wide, count);
    CHECK(dispatch_get_context(wide) == &destroyed);
    dispatch_release(base), dispatch_release(wide), dispatch_release(narrow),
        dispatch_release(group);
    EVENTUALLY(destroyed == 3);
}

static void suspension_holds_work_back(void) {
    dispatch_queue_t queue = dispatch_queue_create("held", DISPATCH_QUEUE_SERIAL_INACTIVE);
    dispatch_async_f(queue, NULL, signal_done);
    dispatch_suspend(queue), dispatch_suspend(queue);
    dispatch_activate(queue);
    dispatch_resume(queue);
    CHECK(dispatch_semaphore_wait(done, AFTER_MS(5)) != 0);
    dispatch_resume(queue);
    AWAIT(done);

    // Suspending from inside lets the running block end, and holds the next.
    dispatch_async(queue, ^{ dispatch_suspend(queue), dispatch_semaphore_signal(done); });
    dispatch_async_f(queue, NULL, signal_done);
    AWAIT(done);
    CHECK(dispatch_semaphore_wait(done, AFTER_MS(5)) != 0);
    dispatch_resume(queue);
    dispatch_release(queue); // its work keeps it alive
    AWAIT(done);
}

static void apply_covers_each_index_once(void) {
    static atomic_char seen[20][20];
    dispatch_apply(20, DISPATCH_APPLY_AUTO, ^(size_t row) {
        dispatch_apply(20, GLOBAL, ^(size_t column) { seen[row][column]++; });
    });
    for (int at = 0; at < 400; at++) CHECK(seen[at / 20][at % 20] == 1);

    dispatch_queue_t queue = dispatch_queue_create("one by one", NULL);
    __block size_t next = 0;
    dispatch_apply(50, queue, ^(size_t index) { CHECK(index == next++); });
    dispatch_apply(0, queue, ^(size_t index) { CHECK(false); });
    atomic_long sum = 0;
    dispatch_apply_f(100, GLOBAL, &sum, count_index);
    CHECK(next == 50 && sum == 4950);
    dispatch_release(queue);
}

static void groups_notify_each_time_they_empty(void) {
    dispatch_group_t group = dispatch_group_create();
    dispatch_group_notify_f(group, GLOBAL, NULL, signal_done);
    AWAIT(done);
    for (int round = 0; round < 2; round++) {
        dispatch_group_enter(group), dispatch_group_enter(group);
        dispatch_group_notify(group, GLOBAL, ^{ dispatch_semaphore_signal(done); });
        dispatch_group_leave(group);
        CHECK(dispatch_group_wait(group, AFTER_MS(2)) != 0);
        CHECK(dispatch_semaphore_wait(done, DISPATCH_TIME_NOW) != 0);
        if (round == 1) dispatch_release(group); // being entered keeps it alive
        dispatch_async(GLOBAL, ^{ dispatch_group_leave(group); });
        AWAIT(done);
    }
}

static void semaphores_count(void) {
    CHECK(dispatch_semaphore_create(-1) == NULL);
    dispatch_semaphore_t two = dispatch_semaphore_create(2);
    AWAIT(two), AWAIT(two);
    dispatch_time_t limit = AFTER_MS(3);
    CHECK(dispatch_semaphore_wait(two, limit) != 0 && AFTER_MS(0) >= limit);
    CHECK(dispatch_semaphore_signal(two) == 0 &&
          dispatch_semaphore_wait(two, DISPATCH_TIME_NOW) == 0);
    dispatch_release(two);
}

static void later_work_runs_in_order_of_time(void) {
    dispatch_queue_t queue = dispatch_queue_create("later", DISPATCH_QUEUE_SERIAL);
    __block int next = 0;
    dispatch_time_t start = AFTER_MS(30);
    for (int step = 0; step < 10; step++)
        dispatch_after(dispatch_time(start, step / 2 * NSEC_PER_MSEC), queue, ^{
            CHECK(next++ == step && AFTER_MS(0) >= start);
            dispatch_semaphore_signal(done);
        });
    for (int step = 0; step < 10; step++) AWAIT(done);

    dispatch_after_f(AFTER_MS(100000), queue, NULL, signal_done);
    dispatch_after_f(dispatch_walltime(NULL, NSEC_PER_MSEC), queue, NULL, signal_done);
    dispatch_after_f(dispatch_walltime(&(struct timespec){1, 0}, 0), queue, NULL, signal_done);
    dispatch_after_f(DISPATCH_TIME_NOW, queue, NULL, signal_done);
    AWAIT(done), AWAIT(done), AWAIT(done);
    CHECK(dispatch_time(DISPATCH_TIME_FOREVER, -5) == DISPATCH_TIME_FOREVER);
    CHECK(dispatch_time(DISPATCH_TIME_NOW, INT64_MAX) == DISPATCH_TIME_FOREVER);
    CHECK(dispatch_time(DISPATCH_TIME_NOW, INT64_MIN) == 1);
    dispatch_release(queue);
}

static void blocks_can_be_cancelled_and_awaited(void) {
    __block int runs = 0;
    dispatch_block_t kept = dispatch_block_create(0, ^{ runs++; });
    dispatch_block_t dropped =
        dispatch_block_create_with_qos_class(0, QOS_CLASS_UTILITY, 0, ^{ runs += 10; });
    CHECK(dispatch_block_wait(kept, DISPATCH_TIME_NOW) != 0);
    dispatch_block_notify(dropped, GLOBAL, ^{ dispatch_semaphore_signal(done); });
    dispatch_block_cancel(dropped);
    CHECK(dispatch_block_testcancel(dropped) && !dispatch_block_testcancel(kept));
    dispatch_async(GLOBAL, kept), dispatch_async(GLOBAL, dropped);
    AWAIT(done);
    CHECK(dispatch_block_wait(kept, DISPATCH_TIME_FOREVER) == 0 && runs == 1);
    kept();
    CHECK(runs == 2);
    Block_release(kept), Block_release(dropped), Block_release(dispatch_block_create(0, ^{}));
}

static void qualities_are_remembered(void) {
    int priority;
    dispatch_queue_attr_t attributes =
        dispatch_queue_attr_make_with_qos_class(DISPATCH_QUEUE_CONCURRENT, QOS_CLASS_UTILITY, -3);
    dispatch_queue_t queue = dispatch_queue_create("slow", attributes);
    CHECK(dispatch_queue_get_qos_class(queue, &priority) == QOS_CLASS_UTILITY && priority == -3);
    dispatch_async(queue, ^{ CHECK(qos_class_self() == QOS_CLASS_UTILITY), signal_done(NULL); });
    AWAIT(done);
    CHECK(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_LOW, 0) ==
          dispatch_get_global_queue(QOS_CLASS_UTILITY, 0));
    CHECK(!dispatch_get_global_queue(77, 0) && !dispatch_get_global_queue(0, 1));
    dispatch_release(queue), dispatch_release(GLOBAL), dispatch_release(GLOBAL);
}

static void the_main_queue_runs_on_the_main_thread(void) {
    pthread_t main_thread = pthread_self();
    static int step;
    dispatch_queue_t above =
        dispatch_queue_create_with_target("above", NULL, dispatch_get_main_queue());
    dispatch_async(dispatch_get_main_queue(), ^{ CHECK(step++ == 0); });
    dispatch_async(GLOBAL, ^{
        dispatch_sync(dispatch_get_main_queue(),
                      ^{ CHECK(step++ == 1 && pthread_self() == main_thread); });
        dispatch_sync(above, ^{
            CHECK(step++ == 2 && pthread_self() == main_thread);
            CHECK(dispatch_get_current_queue() == above);
        });
        dispatch_after(AFTER_MS(1), above, ^{
            puts(step == 3 && pthread_self() == main_thread ? "passed" : "failed");
            exit(0);
        });
    });
    dispatch_main();
}

int main(void) {
    done = dispatch_semaphore_create(0);
    serial_queues_keep_order();
    barriers_run_alone();
    the_pool_grows_when_its_threads_block();
    targets_serialise_and_pass_on_specifics();
    suspension_holds_work_back();
    apply_covers_each_index_once();
    groups_notify_each_time_they_empty();
    semaphores_count();
    later_work_runs_in_order_of_time();
    blocks_can_be_cancelled_and_awaited();
    qualities_are_remembered();
    the_main_queue_runs_on_the_main_thread();
}
