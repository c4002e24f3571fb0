// URLs as values. Only a file URL leads anywhere.
#pragma once

#import <Foundation/NSArray.h>
#import <Foundation/NSCharacterSet.h>
#import <Foundation/NSError.h>
#import <Foundation/NSString.h>
#import <Foundation/NSValue.h>

FOUNDATION_EXPORT NSString *const NSURLFileScheme;

@interface NSURL : NSObject <NSCopying>
/// Nil if the string has a character that should have been escaped.
+ (instancetype)URLWithString:(NSString *)string;
+ (instancetype)URLWithString:(NSString *)string relativeToURL:(NSURL *)base;
- (instancetype)initWithString:(NSString *)string;
- (instancetype)initWithString:(NSString *)string relativeToURL:(NSURL *)base;

@property(readonly, copy) NSString *absoluteString;
@property(readonly, copy) NSString *relativeString;
@property(readonly, copy) NSURL *baseURL;
@property(readonly, copy) NSURL *absoluteURL;
@property(readonly, copy) NSURL *standardizedURL;

@property(readonly, copy) NSString *scheme;
@property(readonly, copy) NSString *resourceSpecifier;
@property(readonly, copy) NSString *user;
@property(readonly, copy) NSString *password;
@property(readonly, copy) NSString *host;
@property(readonly, copy) NSNumber *port;
@property(readonly, copy) NSString *path;
@property(readonly, copy) NSString *relativePath;
@property(readonly, copy) NSString *query;
@property(readonly, copy) NSString *fragment;
@property(readonly, getter=isFileURL) BOOL fileURL;
@property(readonly) BOOL hasDirectoryPath;

@property(readonly, copy) NSArray<NSString *> *pathComponents;
@property(readonly, copy) NSString *lastPathComponent;
@property(readonly, copy) NSString *pathExtension;
@property(readonly, copy) NSURL *URLByDeletingLastPathComponent;
@property(readonly, copy) NSURL *URLByDeletingPathExtension;
- (NSURL *)URLByAppendingPathComponent:(NSString *)component;
- (NSURL *)URLByAppendingPathComponent:(NSString *)component isDirectory:(BOOL)isDirectory;
- (NSURL *)URLByAppendingPathExtension:(NSString *)extension;
@end

@interface NSURL (NSFiles)
+ (NSURL *)fileURLWithPath:(NSString *)path;
+ (NSURL *)fileURLWithPath:(NSString *)path isDirectory:(BOOL)isDirectory;
+ (NSURL *)fileURLWithPath:(NSString *)path relativeToURL:(NSURL *)base;
- (instancetype)initFileURLWithPath:(NSString *)path;
- (instancetype)initFileURLWithPath:(NSString *)path isDirectory:(BOOL)isDirectory;
- (instancetype)initFileURLWithPath:(NSString *)path relativeToURL:(NSURL *)base;
@property(readonly) const char *fileSystemRepresentation NS_RETURNS_INNER_POINTER;
@property(readonly, copy) NSURL *URLByStandardizingPath;
- (BOOL)checkResourceIsReachableAndReturnError:(NSError **)error;
@end

@interface NSURLQueryItem : NSObject <NSCopying>
+ (instancetype)queryItemWithName:(NSString *)name value:(NSString *)value;
- (instancetype)initWithName:(NSString *)name value:(NSString *)value;
@property(readonly) NSString *name;
@property(readonly) NSString *value;
@end

@interface NSURLComponents : NSObject <NSCopying>
+ (instancetype)componentsWithString:(NSString *)string;
+ (instancetype)componentsWithURL:(NSURL *)url resolvingAgainstBaseURL:(BOOL)resolves;
- (instancetype)initWithString:(NSString *)string;
- (instancetype)initWithURL:(NSURL *)url resolvingAgainstBaseURL:(BOOL)resolves;

@property(readonly, copy) NSString *string;
@property(readonly, copy) NSURL *URL;
- (NSURL *)URLRelativeToURL:(NSURL *)base;

@property(copy) NSString *scheme, *user, *password, *host, *path, *query, *fragment;
@property(copy) NSString *percentEncodedUser, *percentEncodedPassword, *percentEncodedHost;
@property(copy) NSString *percentEncodedPath, *percentEncodedQuery, *percentEncodedFragment;
@property(copy) NSNumber *port;
@property(copy) NSArray<NSURLQueryItem *> *queryItems;
@end

@interface NSCharacterSet (NSURLUtilities)
@property(class, readonly, copy) NSCharacterSet *URLUserAllowedCharacterSet;
@property(class, readonly, copy) NSCharacterSet *URLPasswordAllowedCharacterSet;
@property(class, readonly, copy) NSCharacterSet *URLHostAllowedCharacterSet;
@property(class, readonly, copy) NSCharacterSet *URLPathAllowedCharacterSet;
@property(class, readonly, copy) NSCharacterSet *URLQueryAllowedCharacterSet;
@property(class, readonly, copy) NSCharacterSet *URLFragmentAllowedCharacterSet;
@end

/// The escapes are always of UTF-8.
@interface NSString (NSURLUtilities)
- (NSString *)stringByAddingPercentEscapesUsingEncoding:(NSStringEncoding)encoding;
- (NSString *)stringByReplacingPercentEscapesUsingEncoding:(NSStringEncoding)encoding;
@end
