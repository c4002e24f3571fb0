// Whole files, NSFileManager, NSFileHandle and NSBundle.
#import "check.h"

#define MANAGER NSFileManager.defaultManager
#define FAILS(expected, ...) \
    do { \
        NSError *error = nil; \
        CHECK(!(__VA_ARGS__) && error.code == expected); \
    } while (0)

static NSData *bytes(const char *text) { return [NSData dataWithBytes:text length:strlen(text)]; }
static NSString *text(NSString *path) {
    return [NSString stringWithContentsOfFile:path encoding:NSUTF8StringEncoding error:NULL];
}

static void completing(void) {
    NSArray *paths = @[ @"tree/Notes-1.txt", @"tree/notes-2.md" ];
    for (NSString *path in paths) [bytes("") writeToFile:path atomically:NO];
    NSString *longest;
    NSArray *all;
    CHECK([@"tree/NO" completePathIntoString:&longest
                               caseSensitive:NO
                            matchesIntoArray:&all
                                 filterTypes:nil] == 2);
    CHECK([longest isEqual:@"tree/Notes-"] && [all isEqual:paths]);
    CHECK([@"tree/" completePathIntoString:&longest
                             caseSensitive:YES
                          matchesIntoArray:NULL
                               filterTypes:@[ @"md" ]] == 1 &&
          [longest isEqual:paths[1]]);
    CHECK(![@"tree/NO" completePathIntoString:NULL
                                caseSensitive:YES
                             matchesIntoArray:NULL
                                  filterTypes:nil]);
    for (NSString *path in paths) [MANAGER removeItemAtPath:path error:NULL];
}

static void whole(void) {
    NSString *path = @"tree/é 'x'.txt";
    CHECK([bytes("\xef\xbb\xbfone\r\ntwo") writeToFile:path atomically:YES]);
    PRINTS("one\r\ntwo", text(path));
    CHECK([@"é" writeToURL:[NSURL fileURLWithPath:path]
                atomically:YES
                  encoding:NSUTF16StringEncoding
                     error:NULL]);
    NSStringEncoding used = 0;
    PRINTS("é", [NSString stringWithContentsOfFile:path usedEncoding:&used error:NULL]);
    CHECK(used == NSUTF16StringEncoding &&
          [[NSMutableData dataWithContentsOfFile:path] length] == 4);

    FAILS(NSFileReadInapplicableStringEncodingError,
          [NSString stringWithContentsOfFile:path encoding:NSUTF8StringEncoding error:&error]);
    FAILS(NSFileWriteInapplicableStringEncodingError, [@"é" writeToFile:path
                                                             atomically:NO
                                                               encoding:NSASCIIStringEncoding
                                                                  error:&error]);
    FAILS(NSFileWriteFileExistsError, [NSData.data writeToFile:path
                                                       options:NSDataWritingWithoutOverwriting
                                                         error:&error]);
    FAILS(NSFileNoSuchFileError, [NSData.data writeToFile:@"tree/none/x"
                                                  options:NSDataWritingAtomic
                                                    error:&error]);
    FAILS(NSFileReadUnknownError, [NSData dataWithContentsOfFile:@"tree" options:0 error:&error]);
    FAILS(NSFileReadUnsupportedSchemeError,
          [NSData dataWithContentsOfURL:[NSURL URLWithString:@"about:blank"]
                                options:0
                                  error:&error]);
    CHECK(![NSData.data writeToFile:@"tree/a" atomically:YES] &&
          ![NSData dataWithContentsOfFile:none]);
    // The failures left the old file, and no draft.
    CHECK([MANAGER attributesOfItemAtPath:path error:NULL].fileSize == 4 &&
          [MANAGER contentsOfDirectoryAtPath:@"tree" error:NULL].count == 2);

    NSError *missing = nil;
    [NSData dataWithContentsOfFile:@"tree/gone.txt" options:0 error:&missing];
    PRINTS("The file “gone.txt” couldn’t be opened because there is no such file.",
           missing.localizedDescription);
    CHECK(missing.code == NSFileReadNoSuchFileError &&
          [missing.userInfo[NSUnderlyingErrorKey] code] == ENOENT);
    PRINTS("tree/gone.txt", missing.userInfo[NSFilePathErrorKey]);

    CHECK(
        [@{@"CFBundleIdentifier" : @"id",
           @"list" : @[]} writeToFile:@"tree/Info.plist"
                           atomically:NO]);
    NSMutableDictionary *info =
        [NSMutableDictionary dictionaryWithContentsOfFile:@"tree/Info.plist"];
    [info[@"list"] addObject:@1];
    CHECK(info.count == 2 && ![NSArray arrayWithContentsOfFile:@"tree/Info.plist"] &&
          [MANAGER removeItemAtPath:path error:NULL]);
}

static void handles(void) {
    CHECK(![NSFileHandle fileHandleForWritingAtPath:@"tree/a/b/log"] &&
          [MANAGER createFileAtPath:@"tree/a/b/log" contents:bytes("abc") attributes:nil]);
    NSFileHandle *file = [NSFileHandle fileHandleForUpdatingAtPath:@"tree/a/b/log"];
    CHECK([[file readDataOfLength:2] isEqual:bytes("ab")] && file.offsetInFile == 2 &&
          [file seekToEndOfFile] == 3);
    [file writeData:bytes("def")], [file truncateFileAtOffset:5], [file seekToFileOffset:1];
    CHECK([[file readDataToEndOfFile] isEqual:bytes("bcde")] && file.availableData.length == 0);
    [file closeFile];
    RAISES(NSFileHandleOperationException, [file writeData:bytes("x")]);
    FAILS(NSFileWriteUnknownError,
          [[NSFileHandle fileHandleForReadingAtPath:@"tree/a/b/log"] writeData:bytes("x")
                                                                         error:&error]);
    CHECK([NSFileHandle.fileHandleWithStandardInput readDataToEndOfFile].length == 0);
}

static void folders(void) {
    BOOL is_folder = NO;
    CHECK([MANAGER fileExistsAtPath:@"tree/a" isDirectory:&is_folder] && is_folder &&
          [MANAGER isReadableFileAtPath:@"tree/a/b/log"]);
    CHECK([MANAGER copyItemAtPath:@"tree/a" toPath:@"tree/c" error:NULL] &&
          [MANAGER contentsEqualAtPath:@"tree/a" andPath:@"tree/c"]);
    FAILS(NSFileWriteFileExistsError, [MANAGER moveItemAtPath:@"tree/a/b/log"
                                                       toPath:@"tree/c/b/log"
                                                        error:&error]);
    FAILS(NSFileWriteUnknownError, [MANAGER copyItemAtPath:@"tree"
                                                    toPath:@"tree/a/again"
                                                     error:&error]);
    FAILS(NSFileNoSuchFileError, [MANAGER removeItemAtPath:@"tree/none" error:&error]);
    CHECK([MANAGER moveItemAtPath:@"tree/c/b" toPath:@"tree/c/d" error:NULL]);
    NSMutableArray *seen = NSMutableArray.array;
    NSDirectoryEnumerator *walk = [MANAGER enumeratorAtPath:@"tree"];
    for (NSString *path in walk) {
        [seen addObject:path];
        if ([path isEqual:@"a"]) [walk skipDescendants];
    }
    PRINTS("Info.plist a c c/d c/d/log", [seen componentsJoinedByString:@" "]);

    [@"\"hi\" = \"ho\";" writeToFile:@"tree/Localizable.strings"
                          atomically:NO
                            encoding:NSUTF16StringEncoding
                               error:NULL];
    NSBundle *bundle = [NSBundle bundleWithPath:@"tree"];
    PRINTS("abcde", text([bundle pathForResource:@"log" ofType:nil inDirectory:@"c/d"]));
    PRINTS("ho", NSLocalizedStringFromTableInBundle(@"hi", nil, bundle, @""));
    PRINTS("hi", NSLocalizedString(@"hi", @""));
    CHECK([bundle.bundleIdentifier isEqual:@"id"] && ![bundle URLForResource:@"Info"
                                                               withExtension:@"json"]);
    CHECK([NSBundle.mainBundle.resourcePath isEqual:MANAGER.currentDirectoryPath] &&
          [NSURL fileURLWithPath:@"tree"].hasDirectoryPath);
}

static void test(void) {
    CHECK([MANAGER createDirectoryAtPath:@"tree/a/b"
             withIntermediateDirectories:YES
                              attributes:nil
                                   error:NULL]);
    completing(), whole(), handles(), folders();
    CHECK([MANAGER removeItemAtPath:@"tree" error:NULL] && ![MANAGER fileExistsAtPath:@"tree"]);
}
