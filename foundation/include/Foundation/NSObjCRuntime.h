// The basic types, logging, and the names of selectors, classes and protocols.
#pragma once

#include <limits.h>
#include <stdarg.h>
#include <stdint.h>

#import <Foundation/NSMacros.h>
#include <objc/NSObjCRuntime.h>

@class NSString, Protocol;

// Apple's older names for the sized types.
typedef uint8_t UInt8, Byte, Boolean;
typedef int8_t SInt8;
typedef uint16_t UInt16, UniChar;
typedef int16_t SInt16;
typedef uint32_t UInt32, UTF32Char;
typedef int32_t SInt32, OSStatus;
typedef unsigned long long UInt64;
typedef long long SInt64;
typedef float Float32;
typedef double Float64;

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
