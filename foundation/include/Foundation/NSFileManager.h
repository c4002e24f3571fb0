// Files and folders. There are no owners, permissions or links to be seen or set.
#pragma once

#import <Foundation/NSWholeFiles.h>

@class NSDate;

typedef NS_ENUM(NSUInteger, NSSearchPathDirectory) {
    NSApplicationDirectory = 1,
    NSLibraryDirectory = 5,
    NSDocumentDirectory = 9,
    NSDesktopDirectory = 12,
    NSCachesDirectory,
    NSApplicationSupportDirectory,
    NSDownloadsDirectory,
    NSMoviesDirectory = 17,
    NSMusicDirectory,
    NSPicturesDirectory,
};

/// Only the user's has any folders.
typedef NSUInteger NSSearchPathDomainMask;
enum : NSUInteger {
    NSUserDomainMask = 1,
    NSLocalDomainMask = 2,
    NSNetworkDomainMask = 4,
    NSSystemDomainMask = 8,
    NSAllDomainsMask = 0xffff,
};

/// `$HOME`, or else the current folder.
FOUNDATION_EXPORT NSString *NSHomeDirectory(void);
/// `$TMPDIR`, or else `/tmp`, or else the current folder.
FOUNDATION_EXPORT NSString *NSTemporaryDirectory(void);
FOUNDATION_EXPORT NSArray<NSString *> *
NSSearchPathForDirectoriesInDomains(NSSearchPathDirectory directory, NSSearchPathDomainMask domains,
                                    BOOL expandsTilde);

typedef NSString *NSFileAttributeKey, *NSFileAttributeType;
FOUNDATION_EXPORT NSFileAttributeKey const NSFileType;
FOUNDATION_EXPORT NSFileAttributeKey const NSFileSize;
FOUNDATION_EXPORT NSFileAttributeKey const NSFileModificationDate;
FOUNDATION_EXPORT NSFileAttributeType const NSFileTypeDirectory;
FOUNDATION_EXPORT NSFileAttributeType const NSFileTypeRegular;

@interface NSDictionary (NSFileAttributes)
- (NSString *)fileType;
- (unsigned long long)fileSize;
- (NSDate *)fileModificationDate;
@end

typedef NS_OPTIONS(NSUInteger, NSDirectoryEnumerationOptions) {
    NSDirectoryEnumerationSkipsSubdirectoryDescendants = 1 << 0,
    NSDirectoryEnumerationSkipsPackageDescendants = 1 << 1,
    NSDirectoryEnumerationSkipsHiddenFiles = 1 << 2,
};

@interface NSDirectoryEnumerator<ObjectType> : NSEnumerator <ObjectType>
@property(readonly, copy) NSDictionary<NSFileAttributeKey, id> *fileAttributes;
@property(readonly) NSUInteger level;
- (void)skipDescendants;
- (void)skipDescendents;
@end

@interface NSFileManager : NSObject
@property(class, readonly, strong) NSFileManager *defaultManager;
@property(readonly, copy) NSString *currentDirectoryPath;
@property(readonly, copy) NSURL *temporaryDirectory;
@property(readonly, copy) NSURL *homeDirectoryForCurrentUser;
- (BOOL)changeCurrentDirectoryPath:(NSString *)path;
- (NSArray<NSURL *> *)URLsForDirectory:(NSSearchPathDirectory)directory
                             inDomains:(NSSearchPathDomainMask)domains;

- (BOOL)fileExistsAtPath:(NSString *)path;
- (BOOL)fileExistsAtPath:(NSString *)path isDirectory:(BOOL *)isDirectory;
- (BOOL)isReadableFileAtPath:(NSString *)path;
- (BOOL)isWritableFileAtPath:(NSString *)path;
- (NSString *)displayNameAtPath:(NSString *)path;
- (NSData *)contentsAtPath:(NSString *)path;
- (BOOL)contentsEqualAtPath:(NSString *)first andPath:(NSString *)second;
- (NSDictionary<NSFileAttributeKey, id> *)attributesOfItemAtPath:(NSString *)path
                                                           error:(NSError **)error;

- (NSArray<NSString *> *)contentsOfDirectoryAtPath:(NSString *)path error:(NSError **)error;
- (NSArray<NSURL *> *)contentsOfDirectoryAtURL:(NSURL *)url
                    includingPropertiesForKeys:(NSArray *)keys
                                       options:(NSDirectoryEnumerationOptions)options
                                         error:(NSError **)error;
- (NSArray<NSString *> *)subpathsAtPath:(NSString *)path;
- (NSArray<NSString *> *)subpathsOfDirectoryAtPath:(NSString *)path error:(NSError **)error;
- (NSDirectoryEnumerator<NSString *> *)enumeratorAtPath:(NSString *)path;
/// The handler hears only of a failure to list `url` itself.
- (NSDirectoryEnumerator<NSURL *> *)enumeratorAtURL:(NSURL *)url
                         includingPropertiesForKeys:(NSArray *)keys
                                            options:(NSDirectoryEnumerationOptions)options
                                       errorHandler:(BOOL (^)(NSURL *, NSError *))handler;

- (BOOL)createFileAtPath:(NSString *)path
                contents:(NSData *)data
              attributes:(NSDictionary *)attributes;
- (BOOL)createDirectoryAtPath:(NSString *)path
    withIntermediateDirectories:(BOOL)withParents
                     attributes:(NSDictionary *)attributes
                          error:(NSError **)error;
- (BOOL)createDirectoryAtURL:(NSURL *)url
    withIntermediateDirectories:(BOOL)withParents
                     attributes:(NSDictionary *)attributes
                          error:(NSError **)error;
- (BOOL)removeItemAtPath:(NSString *)path error:(NSError **)error;
- (BOOL)removeItemAtURL:(NSURL *)url error:(NSError **)error;
- (BOOL)copyItemAtPath:(NSString *)from toPath:(NSString *)to error:(NSError **)error;
- (BOOL)copyItemAtURL:(NSURL *)from toURL:(NSURL *)to error:(NSError **)error;
- (BOOL)moveItemAtPath:(NSString *)from toPath:(NSString *)to error:(NSError **)error;
- (BOOL)moveItemAtURL:(NSURL *)from toURL:(NSURL *)to error:(NSError **)error;
@end

@interface NSString (NSCompleting)
/// Counts the files whose paths start with this, and have one of the extensions if any are given.
- (NSUInteger)completePathIntoString:(NSString **)longest
                       caseSensitive:(BOOL)heedsCase
                    matchesIntoArray:(NSArray<NSString *> **)paths
                         filterTypes:(NSArray<NSString *> *)extensions;
@end
