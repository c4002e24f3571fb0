// The version of macOS that source sees: 10.15, whose runtime this one follows. Annotations about
// the versions that have a declaration mean nothing here.
#pragma once

#include <AvailabilityVersions.h>
#include <os/availability.h>

#ifndef __MAC_OS_X_VERSION_MIN_REQUIRED
#define __MAC_OS_X_VERSION_MIN_REQUIRED __MAC_10_15
#endif
#define __MAC_OS_X_VERSION_MAX_ALLOWED __MAC_10_15

#define __API_AVAILABLE(...)
#define __API_AVAILABLE_BEGIN(...)
#define __API_AVAILABLE_END
#define __API_DEPRECATED(...)
#define __API_DEPRECATED_WITH_REPLACEMENT(...)
#define __API_UNAVAILABLE(...)
#define __IOS_AVAILABLE(...)
#define __IOS_DEPRECATED(...)
#define __IOS_PROHIBITED
#define __IOS_UNAVAILABLE
#define __OSX_AVAILABLE(...)
#define __OSX_AVAILABLE_BUT_DEPRECATED(...)
#define __OSX_AVAILABLE_BUT_DEPRECATED_MSG(...)
#define __OSX_AVAILABLE_STARTING(...)
#define __OSX_DEPRECATED(...)
#define __OSX_UNAVAILABLE
#define __SWIFT_UNAVAILABLE
#define __SWIFT_UNAVAILABLE_MSG(...)
#define __TVOS_AVAILABLE(...)
#define __TVOS_DEPRECATED(...)
#define __TVOS_PROHIBITED
#define __TVOS_UNAVAILABLE
#define __WATCHOS_AVAILABLE(...)
#define __WATCHOS_DEPRECATED(...)
#define __WATCHOS_PROHIBITED
#define __WATCHOS_UNAVAILABLE
