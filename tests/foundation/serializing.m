// JSON, property lists and base 64.
#import "check.h"

static NSData *utf8(NSString *text) { return [text dataUsingEncoding:NSUTF8StringEncoding]; }
static NSString *text(NSData *data) {
    return POOLED([[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding]);
}
static NSString *repeated(NSString *piece, int count) {
    return [@"" stringByPaddingToLength:count * piece.length withString:piece startingAtIndex:0];
}

static id json(NSData *data, NSJSONReadingOptions options) {
    NSError *failure = nil;
    id read = [NSJSONSerialization JSONObjectWithData:data options:options error:&failure];
    return read ?: failure.code == 3840 ? failure.userInfo[NSDebugDescriptionErrorKey] : nil;
}

static NSString *as_json(id object, NSJSONWritingOptions options) {
    return text([NSJSONSerialization dataWithJSONObject:object options:options error:NULL]);
}

static void reads_json(void) {
    NSString *sample = @"{\"caf\\u00e9 \\ud83d\\ude00\": [1, -2.5e3, true, null],\r\n\"a long "
                       @"key\": {\"a long key\": 18446744073709551615}}";
    id expected = @{
        @"café 😀" : @[ @1, @-2500, @YES, NSNull.null ],
        @"a long key" : @{@"a long key" : @(UINT64_MAX)}
    };
    NSStringEncoding encodings[] = {
        NSUTF8StringEncoding,           NSUTF16StringEncoding,
        NSUTF16BigEndianStringEncoding, NSUTF16LittleEndianStringEncoding,
        NSUTF32StringEncoding,          NSUTF32LittleEndianStringEncoding};
    for (int at = 0; at < 6; at++)
        CHECK([json([sample dataUsingEncoding:encodings[at]], 0) isEqual:expected]);
    CHECK([json([NSData dataWithBytes:"\xef\xbb\xbf[true]" length:9], 0) lastObject] == (id) @YES);

    NSMutableArray *changed =
        json(utf8(@"[{}, \"a\"]"), NSJSONReadingMutableContainers | NSJSONReadingMutableLeaves);
    changed[0][@"k"] = @1, [changed[1] appendString:@"b"], [changed addObject:@0.1];
    PRINTS("[{\"k\":1},\"ab\",0.10000000000000001]", as_json(changed, 0));

    PRINTS("Expected value around line 2, column 5.", json(utf8(@"[1,\n\"é\", x]"), 0));
    PRINTS("Unexpected end of file while parsing a value around line 1, column 0.",
           json(NSData.data, 0));
    PRINTS("Trailing characters around line 1, column 3.", json(utf8(@"[] 1"), 0));
    PRINTS("Invalid UTF-8 around line 1, column 2.",
           json([NSData dataWithBytes:"[\"\xff\"]" length:5], 0));
    CHECK([json(utf8(@"7"), 0) containsString:@"fragments"] &&
          [json(utf8(@"7"), NSJSONReadingAllowFragments) isEqual:@7]);
    CHECK([json(utf8([repeated(@"[", 512) stringByAppendingString:repeated(@"]", 512)]), 0)
        isKindOfClass:NSArray.class]);
    CHECK([json(utf8(repeated(@"[", 100000)), 0) hasPrefix:@"Too many nested"]);
}

static void writes_json(void) {
    PRINTS("{\n  \"a\" : [\n\n  ],\n  \"b\" : [\n    -1,\n    false\n  ]\n}",
           as_json(
               @{@"b" : @[ @-1, @NO ],
                 @"a" : @[]},
               NSJSONWritingPrettyPrinted | NSJSONWritingSortedKeys));
    PRINTS("[\"\\\"\\\\\\/\\n\\u0001é\",1e+100,2,null]",
           as_json(@[ @"\"\\/\n\1é", @1e100, @2.0, NSNull.null ], 0));
    PRINTS("\"/\"",
           as_json(@"/", NSJSONWritingFragmentsAllowed | NSJSONWritingWithoutEscapingSlashes));
    for (id bad in @[ @"top", @[ @(NAN) ], @{@1 : @2}, @[ NSDate.date ] ]) {
        CHECK(![NSJSONSerialization isValidJSONObject:bad]);
        RAISES(NSInvalidArgumentException, as_json(bad, 0));
    }
    NSMutableArray *loop = NSMutableArray.array;
    [loop addObjectsFromArray:@[ loop, loop ]];
    CHECK(![NSJSONSerialization dataWithJSONObject:loop options:0 error:NULL]);
    CHECK(![NSPropertyListSerialization propertyList:loop
                                    isValidForFormat:NSPropertyListBinaryFormat_v1_0]);
    [loop removeAllObjects];
}

static id plist(NSData *data) {
    NSError *failure = nil;
    return [NSPropertyListSerialization propertyListWithData:data
                                                     options:0
                                                      format:NULL
                                                       error:&failure]
               ?: failure.userInfo[NSDebugDescriptionErrorKey];
}

static NSData *as_plist(id object, NSPropertyListFormat format) {
    return [NSPropertyListSerialization dataWithPropertyList:object
                                                      format:format
                                                     options:0
                                                       error:NULL];
}
static NSData *base64(NSString *digits) {
    return POOLED([[NSData alloc] initWithBase64EncodedString:digits options:0]);
}

static void property_lists(void) {
    id all = @{
        @"a <&> b" :
            @[ @-1, @300, @(UINT64_MAX), @0.1, @YES, @"é\1\r\n", repeated(@"long", 99), @[] ],
        @"data" : utf8(repeated(@"bytes", 50)),
        @"date" : [NSDate dateWithTimeIntervalSince1970:86400],
        @"" : @{},
        @"past" : NSDate.distantPast
    };
    NSData *binary = as_plist(all, NSPropertyListBinaryFormat_v1_0),
           *xml = as_plist(all, NSPropertyListXMLFormat_v1_0);
    CHECK([plist(binary) isEqual:all] && [plist(xml) isEqual:all]);
    CHECK([text(xml) containsString:@"\t<key>date</key>\n\t<date>1970-01-02T00:00:00Z</date>\n"]);
    CHECK(!as_plist(@[ NSNull.null ], NSPropertyListXMLFormat_v1_0) &&
          !as_plist(@[], NSPropertyListOpenStepFormat));
    // Python's plistlib wrote it.
    CHECK([plist(base64(@"YnBsaXN0MDDRAQJRa6QDBAUGEAET//////////"
                        @"4jQAQAAAAAAABhAOkICw0SFB0mAAAAAAAAAQEAAAAAAAAABwAAAAAAAAAAAAAAAAAAACk="))
        isEqual:@{
            @"k" : @[ @1, @-2, @2.5, @"é" ]
        }]);

    CHECK([plist(utf8(@"\r\n<plist><!-- a "
                      @"--><array>\r\n<integer>0x10</integer><string>a<![CDATA[<]]>&#x41;</"
                      @"string><string/></array></plist>")) isEqual:@[ @16, @"a<A", @"" ]]);
    CHECK([@"{ a = (b, \"c\\n\\U00e9\",); /* x */ d = <6869>; } // y".propertyList isEqual:@{
        @"a" : @[ @"b", @"c\né" ],
        @"d" : utf8(@"hi")
    }]);
    CHECK([@"\"a\" = \"b\";\r\nc;".propertyListFromStringsFileFormat
        isEqual:@{@"a" : @"b", @"c" : @"c"}]);
    PRINTS("A <key> has no value around line 2, column 12.",
           plist(utf8(@"<plist><dict>\n<key>a</key></dict></plist>")));
    PRINTS("Missing ';' after a value around line 1, column 8.", plist(utf8(@"{ a = b }")));
    RAISES(NSParseErrorException, (void)@"(".propertyList);
    CHECK([plist(utf8(repeated(@"(", 9999))) hasPrefix:@"Too many"] &&
          [plist(utf8(repeated(@"<array>", 9999))) hasPrefix:@"Too many"]);

    // Damage anywhere gives a list or an error.
    for (NSData *whole in @[ binary, xml ])
        for (NSUInteger at = 0; at < whole.length; at += whole == xml ? 7 : 1) @autoreleasepool {
                NSMutableData *damaged = POOLED([whole mutableCopy]);
                ((char *)damaged.mutableBytes)[at] ^= 1 << at % 8;
                CHECK(plist(damaged) && plist([whole subdataWithRange:NSMakeRange(0, at)]));
            }
}

static void test(void) {
    reads_json(), writes_json(), property_lists();
    PRINTS("aGk/", [utf8(@"hi?") base64EncodedStringWithOptions:0]);
    NSString *lines = [utf8(repeated(@"x", 50))
        base64EncodedStringWithOptions:NSDataBase64Encoding64CharacterLineLength];
    CHECK([lines hasSuffix:@"\r\neHg="] && !base64(lines) && !base64(@"aGk"));
    CHECK([POOLED([[NSData alloc]
              initWithBase64EncodedString:lines
                                  options:NSDataBase64DecodingIgnoreUnknownCharacters]) length] ==
          50);
}
