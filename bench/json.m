// bench: -fno-objc-arc
// Reading and writing a record of JSON, in a document of 100. A row includes draining its pool.
#import <Foundation/Foundation.h>

#include "measure.h"

static NSData *document;
static NSArray *records;

ROW(read_json_record) {
    @autoreleasepool {
        NSArray *read = [NSJSONSerialization JSONObjectWithData:document options:0 error:NULL];
        return [[[read lastObject] objectForKey:@"id"] longValue] == n ? [read count] : 0;
    }
}

ROW(write_json_record) {
    @autoreleasepool {
        NSData *written = [NSJSONSerialization dataWithJSONObject:records options:0 error:NULL];
        return [written length] > 90 * n ? n : 0;
    }
}

int main(void) {
    @autoreleasepool {
        NSMutableString *text = [NSMutableString string];
        for (int i = 1; i <= 100; i++)
            [text appendFormat:@"%s{\"id\": %d, \"name\": \"sensor number %d\", \"reading\": "
                               @"%d.25, \"active\": %s, "
                               @"\"tags\": [\"indoor\", \"north wall\"]}",
                               i > 1 ? ",\n" : "[", i, i * 7, i * 3, i % 2 ? "true" : "false"];
        document = [[text stringByAppendingString:@"]"] dataUsingEncoding:NSUTF8StringEncoding];
        records = [NSJSONSerialization JSONObjectWithData:document options:0 error:NULL];

        RUN(read_json_record, 100);
        RUN(write_json_record, 100);
    }
    return wrong_rows;
}
