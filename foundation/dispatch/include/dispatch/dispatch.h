// Grand Central Dispatch, for C, C++ and Objective-C. It needs no Foundation.
//
// An interrupt handler may call any function here that does not wait.
#pragma once

#include <dispatch/block.h>
#include <dispatch/group.h>
#include <dispatch/once.h>
#include <dispatch/queue.h>
#include <dispatch/semaphore.h>
#include <dispatch/source.h>
