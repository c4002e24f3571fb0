// The calls of Core Foundation that bridge to Foundation's classes.
#import "check.h"

static CFComparisonResult by_address(const void *a, const void *b, void *context) {
    return (a > b) - (a < b);
}
static void add(const void *item, void *sum) { *(long *)sum += (long)item; }

static void values(void) {
    CHECK(kCFBooleanTrue == (CFBooleanRef) @YES && (id)kCFNull == NSNull.null &&
          !CFBooleanGetValue(kCFBooleanFalse));
    CHECK(CFGetTypeID(@NO) == CFBooleanGetTypeID() && CFGetTypeID(@0) == CFNumberGetTypeID() &&
          CFGetTypeID(@"") == CFStringGetTypeID());
    int whole = -7;
    char small;
    CFNumberRef number = CFAutorelease(CFNumberCreate(NULL, kCFNumberIntType, &whole));
    CHECK(CFEqual(number, @-7) && CFNumberGetType(number) == kCFNumberSInt32Type);
    CHECK(CFNumberGetValue(number, kCFNumberCharType, &small) && small == -7);
    CHECK(!CFNumberGetValue((CFNumberRef) @2.5, kCFNumberIntType, &whole) && whole == 2);

    char buffer[4];
    CFStringRef text =
        CFAutorelease(CFStringCreateWithCString(kCFAllocatorDefault, "é&", kCFStringEncodingUTF8));
    CHECK(CFStringGetLength(text) == 2 &&
          CFStringGetCString(text, buffer, 4, kCFStringEncodingUTF8) && !strcmp(buffer, "é&"));
    CHECK(!CFStringGetCString(text, buffer, 3, kCFStringEncodingUTF8) &&
          CFStringCompare(CFSTR("A"), CFSTR("a"), kCFCompareCaseInsensitive) == 0);
    PRINTS("%C3%A9%26", CFBridgingRelease(CFURLCreateStringByAddingPercentEscapes(
                            NULL, text, NULL, CFSTR("&"), kCFStringEncodingUTF8)));
}

static void collections(void) {
    CFMutableDictionaryRef raw = CFDictionaryCreateMutable(NULL, 0, NULL, NULL);
    CFDictionarySetValue(raw, (void *)1, NULL), CFDictionaryAddValue(raw, (void *)1, (void *)2);
    CHECK(CFDictionaryContainsKey(raw, (void *)1) && !CFDictionaryGetValue(raw, (void *)1) &&
          CFDictionaryGetCount(raw) == 1);
    CFRelease(raw);

    // The key cannot be copied.
    NSMutableDictionary *kept = CFBridgingRelease(CFDictionaryCreateMutable(
        NULL, 0, &kCFTypeDictionaryKeyCallBacks, &kCFTypeDictionaryValueCallBacks));
    id key = POOLED([NSObject new]);
    kept[key] = @1, CFDictionarySetValue((CFMutableDictionaryRef)kept, @"a long key", key);
    CHECK([kept.allKeys isEqual:@[ key, @"a long key" ]] &&
          CFDictionaryGetValue((CFDictionaryRef)kept,
                               [@"a long" stringByAppendingString:@" key"]) == key);
    CHECK(CFDictionaryGetValue((CFDictionaryRef) @{@1 : key}, @1) == key);

    long sum = 0;
    CFMutableSetRef set = CFSetCreateMutable(NULL, 0, NULL);
    CFMutableArrayRef array = CFArrayCreateMutable(NULL, 0, NULL);
    CFBinaryHeapRef heap =
        CFBinaryHeapCreate(NULL, 0, &(CFBinaryHeapCallBacks){.compare = by_address}, NULL);
    for (long at = 0; at < 20; at++)
        CFBinaryHeapAddValue(heap, (void *)(at * 7 % 20)), CFSetSetValue(set, (void *)(at % 3));
    for (; CFBinaryHeapGetCount(heap); CFBinaryHeapRemoveMinimumValue(heap))
        CFArrayAppendValue(array, CFBinaryHeapGetMinimum(heap));
    for (long at = 0; at < 20; at++)
        CHECK(CFArrayGetValueAtIndex(array, at) == (void *)at &&
              CFArrayBSearchValues(array, CFRangeMake(0, 20), (void *)at, by_address, NULL) == at);
    CFArrayApplyFunction(array, CFRangeMake(18, 2), add, &sum), CFSetApplyFunction(set, add, &sum);
    CHECK(sum == 40 && CFSetGetCount(set) == 3 && CFSetContainsValue(set, NULL));
    CFRelease(set), CFRelease(array), CFRelease(heap);
}

static void test(void) { values(), collections(); }
