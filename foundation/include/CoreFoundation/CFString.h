// Strings.
#pragma once

#include <CoreFoundation/CFBase.h>

#ifdef __OBJC__
#if __has_feature(objc_arc)
#define CFSTR(text) ((__bridge CFStringRef) @"" text)
#else
#define CFSTR(text) ((CFStringRef) @"" text)
#endif
#endif

typedef UInt32 CFStringEncoding;
enum : CFStringEncoding {
    kCFStringEncodingMacRoman = 0,
    kCFStringEncodingUnicode = 0x100,
    kCFStringEncodingUTF16 = 0x100,
    kCFStringEncodingISOLatin1 = 0x201,
    kCFStringEncodingASCII = 0x600,
    kCFStringEncodingUTF8 = 0x08000100,
    kCFStringEncodingUTF16BE = 0x10000100,
    kCFStringEncodingUTF16LE = 0x14000100,
    kCFStringEncodingUTF32 = 0x0c000100,
    kCFStringEncodingUTF32BE = 0x18000100,
    kCFStringEncodingUTF32LE = 0x1c000100,
};

typedef CF_OPTIONS(CFOptionFlags, CFStringCompareFlags) {
    kCFCompareCaseInsensitive = 1,
    kCFCompareNonliteral = 16,
    kCFCompareNumerically = 64,
    kCFCompareDiacriticInsensitive = 128,
};

CF_IMPLICIT_BRIDGING_ENABLED
CF_EXPORT CFTypeID CFStringGetTypeID(void);
CF_EXPORT unsigned long CFStringConvertEncodingToNSStringEncoding(CFStringEncoding encoding);
CF_EXPORT CFStringRef CFStringCreateWithCString(CFAllocatorRef allocator, const char *text,
                                                CFStringEncoding encoding);
CF_EXPORT CFStringRef CFStringCreateWithBytes(CFAllocatorRef allocator, const UInt8 *bytes,
                                              CFIndex count, CFStringEncoding encoding,
                                              Boolean isExternal);
CF_EXPORT CFStringRef CFStringCreateWithCharacters(CFAllocatorRef allocator, const UniChar *units,
                                                   CFIndex count);
CF_EXPORT CFStringRef CFStringCreateWithSubstring(CFAllocatorRef allocator, CFStringRef string,
                                                  CFRange range);
CF_EXPORT CFStringRef CFStringCreateCopy(CFAllocatorRef allocator, CFStringRef string);
CF_EXPORT CFMutableStringRef CFStringCreateMutable(CFAllocatorRef allocator, CFIndex limit);
CF_EXPORT CFMutableStringRef CFStringCreateMutableCopy(CFAllocatorRef allocator, CFIndex limit,
                                                       CFStringRef string);
CF_EXPORT void CFStringAppend(CFMutableStringRef string, CFStringRef more);

CF_EXPORT CFIndex CFStringGetLength(CFStringRef string);
CF_EXPORT UniChar CFStringGetCharacterAtIndex(CFStringRef string, CFIndex index);
CF_EXPORT void CFStringGetCharacters(CFStringRef string, CFRange range, UniChar *buffer);
CF_EXPORT Boolean CFStringGetCString(CFStringRef string, char *buffer, CFIndex size,
                                     CFStringEncoding encoding);
CF_EXPORT CFComparisonResult CFStringCompare(CFStringRef first, CFStringRef second,
                                             CFStringCompareFlags options);

/// The escapes are always of UTF-8.
CF_EXPORT CFStringRef CFURLCreateStringByAddingPercentEscapes(CFAllocatorRef allocator,
                                                              CFStringRef string, CFStringRef kept,
                                                              CFStringRef escaped,
                                                              CFStringEncoding encoding);
CF_IMPLICIT_BRIDGING_DISABLED
