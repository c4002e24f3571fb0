// JSON, patterns and files on documents of 10 kB and of 10 MB. A row gives the cost of one record
// of 100 bytes.
#import <Foundation/Foundation.h>

#include "measure.h"

static NSString *text, *path;
static NSData *document;
static NSArray *records;
static NSRegularExpression *pattern;

#define POOLED_ROW(name, ...) \
    ROW(name) { \
        @autoreleasepool { \
            return __VA_ARGS__; \
        } \
    }

POOLED_ROW(read_json, [[NSJSONSerialization JSONObjectWithData:document options:0
                                                         error:NULL] count])
POOLED_ROW(write_json,
           [NSJSONSerialization dataWithJSONObject:records options:0 error:NULL].length > 80 * n
               ? n
               : 0)
POOLED_ROW(match_pattern,
           [pattern matchesInString:text options:0 range:NSMakeRange(0, text.length)].count)
POOLED_ROW(
    read_file,
    [NSString stringWithContentsOfFile:path encoding:NSUTF8StringEncoding error:NULL].length / 100)

static void run(long n, const char *size) {
    NSMutableString *all = [NSMutableString string];
    for (long at = 0; at < n; at++)
        [all appendFormat:@"%c{\"identifier\": %ld, \"owner\": \"ann@example.org\", \"reading\": "
                          @"12.25, \"tags\": [\"indoor\", \"a wall\"]}\n",
                          at ? ',' : '[', 100000 + at];
    text = [all stringByAppendingString:@"]"];
    document = [text dataUsingEncoding:NSUTF8StringEncoding];
    records = [NSJSONSerialization JSONObjectWithData:document options:0 error:NULL];
    [document writeToFile:path atomically:NO];

    const char *names[] = {"read_json", "write_json", "match_pattern", "read_file"};
    long (*rows[])(long) = {read_json, write_json, match_pattern, read_file};
    for (int at = 0; at < 4; at++) {
        // The large rows are long enough to need no warming.
        if (n < 1000) rows[at](n);
        measure([NSString stringWithFormat:@"%s_%s", names[at], size].UTF8String, rows[at], n);
    }
    [NSFileManager.defaultManager removeItemAtPath:path error:NULL];
}

int main(void) {
    @autoreleasepool {
        path = [NSTemporaryDirectory() stringByAppendingPathComponent:NSUUID.UUID.UUIDString];
        pattern = [NSRegularExpression regularExpressionWithPattern:@"(\\w+)@(\\w+)\\.org"
                                                            options:0
                                                              error:NULL];
        run(100, "10k");
        run(100000, "10m");
    }
    return wrong_rows;
}
