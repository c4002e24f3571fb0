// Mixes of Foundation work, as programs with ARC and blocks write them. An operation is one
// record, word or line.
#import <Foundation/Foundation.h>

#include "measure.h"

enum { COUNT = 200 };

static NSMutableArray<NSString *> *words, *accented, *lines;
static NSMutableArray<NSDictionary *> *records;
static NSString *settings, *prose, *french;

#define EACH(name, ...) \
    ROW(name) { \
        long ok = 0; \
        @autoreleasepool { \
            for (long i = 0; i < n; i++) ok += (__VA_ARGS__); \
        } \
        return ok; \
    }

EACH(small_record,
     [@{@"name" : words[i], @"age" : @(i), @"tags" : @[ @"new", words[i] ]}[@"age"] longValue] == i)
EACH(edit_a_copy, ({
         NSMutableDictionary *copy = [records[i] mutableCopy];
         copy[@"seen"] = @YES;
         copy.count == 4;
     }))
EACH(change_case, [words[i].uppercaseString.lowercaseString isEqualToString:words[i]])
EACH(prefix_and_contains, [lines[i] hasPrefix:@"  key"] && [lines[i] containsString:@" = "])
EACH(replace_in_line,
     [lines[i] stringByReplacingOccurrencesOfString:@" = " withString:@"="].length ==
         lines[i].length - 2)
EACH(describe_numbers,
     @(i * 1001).stringValue.intValue == i * 1001 && @(i / 8.0).description.doubleValue == i / 8.0)
EACH(path_parts,
     [[@"/usr/share" stringByAppendingPathComponent:words[i]].lastPathComponent isEqual:words[i]])

ROW(group_records) {
    NSMutableDictionary<NSString *, NSMutableArray *> *groups = [NSMutableDictionary new];
    for (NSDictionary *record in records) {
        NSMutableArray *group = groups[record[@"team"]];
        if (!group) groups[record[@"team"]] = group = [NSMutableArray new];
        [group addObject:record];
    }
    __block long total = 0;
    [groups enumerateKeysAndObjectsUsingBlock:^(id team, NSArray *group, BOOL *stop) {
        total += group.count;
    }];
    return total;
}

ROW(join_words) {
    return [[words componentsJoinedByString:@", "] hasSuffix:words.lastObject] ? n : 0;
}

ROW(build_report) {
    NSMutableString *report = [NSMutableString new];
    for (long i = 0; i < n; i++) [report appendFormat:@"%3ld. %-12s %@\n", i, "entry", words[i]];
    return report.length > 18 * n ? n : 0;
}

ROW(parse_settings) {
    NSMutableDictionary *found = [NSMutableDictionary new];
    NSCharacterSet *spaces = NSCharacterSet.whitespaceCharacterSet;
    [settings enumerateLinesUsingBlock:^(NSString *line, BOOL *stop) {
        NSUInteger sign = [line rangeOfString:@"="].location;
        NSString *key = [[line substringToIndex:sign] stringByTrimmingCharactersInSet:spaces];
        found[key] = @([line substringFromIndex:sign + 1].integerValue);
    }];
    return found.count;
}

ROW(scan_characters) {
    long spaces = 1;
    for (NSUInteger i = 0, length = prose.length; i < length; i++)
        spaces += [prose characterAtIndex:i] == ' ';
    return spaces;
}

ROW(split_at_spaces) {
    return [prose componentsSeparatedByCharactersInSet:NSCharacterSet.whitespaceCharacterSet].count;
}

ROW(enumerate_words) {
    __block long count = 0;
    [prose enumerateSubstringsInRange:NSMakeRange(0, prose.length)
                              options:NSStringEnumerationByWords
                           usingBlock:^(NSString *word, NSRange a, NSRange b, BOOL *stop) {
                               count++;
                           }];
    return count;
}

ROW(count_accented_words) {
    NSCountedSet *bag = [NSCountedSet new];
    for (NSString *word in [french componentsSeparatedByString:@" "]) [bag addObject:word];
    return [bag countForObject:accented[0]] ? n : 0;
}

ROW(search_ignoring_case) {
    return [prose rangeOfString:@"The End" options:NSCaseInsensitiveSearch].length ? 0 : n;
}
ROW(search_accented) { return [french containsString:@"déjà vu"] ? 0 : n; }

ROW(sort_records) {
    return
        [records sortedArrayUsingComparator:^(NSDictionary *a, NSDictionary *b) {
            return [a[@"name"] compare:b[@"name"]];
        }].count;
}

ROW(sort_ignoring_case) {
    return [words sortedArrayUsingSelector:@selector(caseInsensitiveCompare:)].count;
}
ROW(sort_accented) { return [accented sortedArrayUsingSelector:@selector(compare:)].count; }
ROW(sort_for_people) { return [words sortedArrayUsingSelector:@selector(localizedCompare:)].count; }

ROW(keys_in_high_bits) {
    NSMutableSet *seen = [NSMutableSet new];
    for (long i = 0; i < n; i++) [seen addObject:@(i << 44)];
    return seen.count;
}

ROW(pairs_as_keys) {
    NSMutableSet *seen = [NSMutableSet new];
    for (long i = 0; i < n; i++) [seen addObject:@[ @(i / 16), @(i % 16) ]];
    return seen.count;
}

int main(void) {
    NSArray *syllables = @[ @"ka", @"ro", @"mi", @"len", @"tor", @"sha", @"e", @"bri" ];
    words = [NSMutableArray new], accented = [NSMutableArray new];
    lines = [NSMutableArray new], records = [NSMutableArray new];
    for (unsigned i = 0; i < COUNT; i++) {
        NSMutableString *word = [NSMutableString new];
        for (unsigned rest = i * 2654435761u >> (17 + i % 3 * 3) | 1; rest; rest /= 8)
            [word appendString:syllables[rest % 8]];
        [words addObject:[word copy]];
        [accented addObject:[word stringByReplacingOccurrencesOfString:@"e" withString:@"é"]];
        [lines addObject:[NSString stringWithFormat:@"  key.%@.%u = %u", word, i, i * 37]];
        [records addObject:@{@"name" : words[i], @"team" : words[i % 12], @"age" : @(i)}];
    }
    settings = [lines componentsJoinedByString:@"\n"];
    prose = [words componentsJoinedByString:@" "];
    french = [accented componentsJoinedByString:@" "];
    RUN(small_record, COUNT);
    RUN(edit_a_copy, COUNT);
    RUN(change_case, COUNT);
    RUN(prefix_and_contains, COUNT);
    RUN(replace_in_line, COUNT);
    RUN(describe_numbers, COUNT);
    RUN(path_parts, COUNT);
    RUN(group_records, COUNT);
    RUN(join_words, COUNT);
    RUN(build_report, COUNT);
    RUN(parse_settings, COUNT);
    RUN(scan_characters, COUNT);
    RUN(split_at_spaces, COUNT);
    RUN(enumerate_words, COUNT);
    RUN(count_accented_words, COUNT);
    RUN(search_ignoring_case, COUNT);
    RUN(search_accented, COUNT);
    RUN(sort_records, COUNT);
    RUN(sort_ignoring_case, COUNT);
    RUN(sort_accented, COUNT);
    RUN(sort_for_people, COUNT);
    RUN(keys_in_high_bits, COUNT);
    RUN(pairs_as_keys, COUNT);
    return wrong_rows;
}
