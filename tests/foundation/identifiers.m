// URLs and UUIDs.
#import "check.h"

static NSURL *url(NSString *text) { return [NSURL URLWithString:text]; }

static void urls(void) {
    NSURL *full = url(@"https://me:pw@example.org:8080/a%20b/c.tar.gz/?q[]=1#top");
    PRINTS("https|me|pw|example.org|8080|/a b/c.tar.gz|q%5B%5D=1|top|c.tar.gz|gz", [@[
               full.scheme, full.user, full.password, full.host, full.port, full.path, full.query,
               full.fragment, full.lastPathComponent, full.pathExtension
           ] componentsJoinedByString:@"|"]);
    CHECK(!url(@"a b") && !url(@"é") && !url(@"%zz") && !url(none) && !url(@"mailto:a@b").path &&
          !full.fileURL);
    PRINTS("::1", url(@"http://[::1]/").host);
    CHECK([url(@"a:b") isEqual:url(@"a:b")] && url(@"a:b").hash == url(@"a:b").hash);

    NSURL *base = url(@"http://a/b/c/d?q"), *relative = [NSURL URLWithString:@"../g#s"
                                                               relativeToURL:base];
    PRINTS("../g#s -- http://a/b/c/d?q", relative);
    PRINTS("http://a/b/g#s", relative.absoluteString);
    PRINTS("http://a/b/c/d/%C3%A9%3F.txt?q",
           [[base URLByAppendingPathComponent:@"é?"] URLByAppendingPathExtension:@"txt"]);
    PRINTS("http://a/b/c/?q", base.URLByDeletingLastPathComponent);
    PRINTS("http://a/c", url(@"http://a/b/./../c").standardizedURL);
    PRINTS("file:///no%20such/x%23", [NSURL fileURLWithPath:@"/no such/x#"]);

    NSURLComponents *parts = POOLED([NSURLComponents new]);
    parts.scheme = @"http", parts.host = @"h", parts.port = @1, parts.path = @"x y";
    CHECK(!parts.URL);
    parts.path = @"/x y";
    parts.queryItems = @[
        [NSURLQueryItem queryItemWithName:@"a" value:@"b&c=é"],
        [NSURLQueryItem queryItemWithName:@"d" value:nil]
    ];
    PRINTS("http://h:1/x%20y?a=b%26c%3D%C3%A9&d", parts.URL);
    PRINTS("b&c=é", [NSURLComponents componentsWithString:parts.string].queryItems[0].value);
    RAISES(NSInvalidArgumentException, parts.percentEncodedPath = @"/a b");
    PRINTS("a/b%3F%20",
           [@"a/b? "
               stringByAddingPercentEncodingWithAllowedCharacters:NSCharacterSet
                                                                      .URLPathAllowedCharacterSet]);
}

static void test(void) {
    urls();
    NSUUID *known =
        POOLED([[NSUUID alloc] initWithUUIDString:@"e621e1f8-c36c-495a-93fc-0c247a3e6e5f"]);
    PRINTS("E621E1F8-C36C-495A-93FC-0C247A3E6E5F", known.UUIDString);
    uuid_t bytes;
    [known getUUIDBytes:bytes];
    CHECK(bytes[0] == 0xe6 && [POOLED([[NSUUID alloc] initWithUUIDBytes:bytes]) isEqual:known]);
    CHECK(![[NSUUID alloc] initWithUUIDString:@"e621e1f8c36c495a93fc0c247a3e6e5f"]);
    CHECK(![NSUUID.UUID isEqual:NSUUID.UUID] &&
          [NSUUID.UUID.UUIDString characterAtIndex:14] == '4');
}
