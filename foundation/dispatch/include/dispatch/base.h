// The types and macros that all of dispatch's headers use.
#pragma once

#include <objc/objc-api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DISPATCH_API_VERSION 20181008
#define DISPATCH_EXPORT OBJC_EXPORT
#define DISPATCH_NOESCAPE OBJC_NOESCAPE
#define DISPATCH_RETURNS_RETAINED OBJC_RETURNS_RETAINED

typedef void (^dispatch_block_t)(void);
typedef void (*dispatch_function_t)(void *context);
