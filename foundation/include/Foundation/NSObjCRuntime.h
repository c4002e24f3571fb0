// The basic types, logging, and the names of selectors, classes and protocols.
#pragma once

#include <MacTypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>

#import <Foundation/NSMacros.h>
#include <objc/NSObjCRuntime.h>

@class NSString, Protocol;

/// That of macOS 10.15, and of some earlier systems to compare it with.
static const double NSFoundationVersionNumber = 1673.126;
#define NSFoundationVersionNumber10_6 751.00
#define NSFoundationVersionNumber10_7 833.10
#define NSFoundationVersionNumber10_8 945.00
#define NSFoundationVersionNumber10_9 1056
#define NSFoundationVersionNumber10_10 1151.16
#define NSFoundationVersionNumber10_11 1252

typedef NS_ENUM(NSInteger, NSComparisonResult) {
    NSOrderedAscending = -1,
    NSOrderedSame,
    NSOrderedDescending,
};

typedef NSComparisonResult (^NSComparator)(id first, id second);

/// Enumeration is never concurrent.
typedef NS_OPTIONS(NSUInteger, NSEnumerationOptions) {
    NSEnumerationConcurrent = 1 << 0,
    NSEnumerationReverse = 1 << 1,
};

/// Every sort is stable, and none is concurrent.
typedef NS_OPTIONS(NSUInteger, NSSortOptions) {
    NSSortConcurrent = 1 << 0,
    NSSortStable = 1 << 4,
};

enum : NSInteger { NSNotFound = NSIntegerMax };

/// Writes a line to standard error, after the time and the program's name.
FOUNDATION_EXPORT void NSLog(NSString *format, ...) NS_FORMAT_FUNCTION(1, 2);
FOUNDATION_EXPORT void NSLogv(NSString *format, va_list arguments) NS_FORMAT_FUNCTION(1, 0);

FOUNDATION_EXPORT NSString *NSStringFromSelector(SEL selector);
FOUNDATION_EXPORT SEL NSSelectorFromString(NSString *name);
FOUNDATION_EXPORT NSString *NSStringFromClass(Class cls);
FOUNDATION_EXPORT Class NSClassFromString(NSString *name);
FOUNDATION_EXPORT NSString *NSStringFromProtocol(Protocol *protocol);
FOUNDATION_EXPORT Protocol *NSProtocolFromString(NSString *name);

/// Measures the first type in an encoding, and returns the rest.
FOUNDATION_EXPORT const char *NSGetSizeAndAlignment(const char *type, NSUInteger *size,
                                                    NSUInteger *alignment);
