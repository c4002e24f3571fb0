// What dispatch's tests share. None depends on how fast the machine is.
#pragma once

#include <dispatch/dispatch.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(...) \
    ((__VA_ARGS__) ? (void)0 \
                   : (printf("%s:%d: %s\n", __FILE_NAME__, __LINE__, #__VA_ARGS__), exit(1)))

#define GLOBAL dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0)
#define AFTER_MS(count) dispatch_time(DISPATCH_TIME_NOW, (count) * NSEC_PER_MSEC)
#define AWAIT(semaphore) CHECK(dispatch_semaphore_wait(semaphore, DISPATCH_TIME_FOREVER) == 0)
#define AWAIT_GROUP(group) CHECK(dispatch_group_wait(group, DISPATCH_TIME_FOREVER) == 0)

/// For what another thread is about to do. If it never does, the test times out.
#define EVENTUALLY(...) \
    while (!(__VA_ARGS__)) usleep(200)
