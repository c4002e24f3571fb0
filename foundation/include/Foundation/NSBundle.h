// A folder of resources. Its language is English.
#pragma once

#import <Foundation/NSDictionary.h>
#import <Foundation/NSURL.h>

@interface NSBundle : NSObject
/// The folder that was current when it was first asked for. It is every class's bundle.
@property(class, readonly, strong) NSBundle *mainBundle;
+ (NSBundle *)bundleForClass:(Class)cls;
+ (instancetype)bundleWithPath:(NSString *)path;
+ (instancetype)bundleWithURL:(NSURL *)url;
- (instancetype)initWithPath:(NSString *)path;
- (instancetype)initWithURL:(NSURL *)url;

@property(readonly, copy) NSString *bundlePath;
@property(readonly, copy) NSURL *bundleURL;
/// `Contents/Resources` or `Resources`, if it has one.
@property(readonly, copy) NSString *resourcePath;
@property(readonly, copy) NSURL *resourceURL;
@property(readonly, copy) NSString *bundleIdentifier;
@property(readonly, copy) NSDictionary<NSString *, id> *infoDictionary;
- (id)objectForInfoDictionaryKey:(NSString *)key;

- (NSString *)pathForResource:(NSString *)name ofType:(NSString *)extension;
- (NSString *)pathForResource:(NSString *)name
                       ofType:(NSString *)extension
                  inDirectory:(NSString *)folder;
- (NSArray<NSString *> *)pathsForResourcesOfType:(NSString *)extension
                                     inDirectory:(NSString *)folder;
- (NSURL *)URLForResource:(NSString *)name withExtension:(NSString *)extension;
- (NSURL *)URLForResource:(NSString *)name
            withExtension:(NSString *)extension
             subdirectory:(NSString *)folder;
- (NSArray<NSURL *> *)URLsForResourcesWithExtension:(NSString *)extension
                                       subdirectory:(NSString *)folder;
- (NSString *)localizedStringForKey:(NSString *)key
                              value:(NSString *)value
                              table:(NSString *)table NS_FORMAT_ARGUMENT(1);
@end

#define NSLocalizedStringWithDefaultValue(key, name, bundle, fallback, comment) \
    [(bundle) localizedStringForKey:(key) value:(fallback)table:(name)]
#define NSLocalizedStringFromTableInBundle(key, name, bundle, comment) \
    NSLocalizedStringWithDefaultValue(key, name, bundle, @"", comment)
#define NSLocalizedStringFromTable(key, name, comment) \
    NSLocalizedStringFromTableInBundle(key, name, NSBundle.mainBundle, comment)
#define NSLocalizedString(key, comment) NSLocalizedStringFromTable(key, nil, comment)
