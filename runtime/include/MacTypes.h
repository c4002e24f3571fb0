// Apple's older names for the sized types.
#pragma once

#include <stdint.h>

typedef uint8_t UInt8, Byte, Boolean, UTF8Char;
typedef int8_t SInt8, SignedByte;
typedef uint16_t UInt16, UniChar, UTF16Char;
typedef int16_t SInt16, OSErr;
typedef uint32_t UInt32, UTF32Char, FourCharCode, OSType;
typedef int32_t SInt32, OSStatus;
typedef unsigned long long UInt64;
typedef long long SInt64;
typedef float Float32;
typedef double Float64;

enum { noErr };
enum { kNilOptions };
