// The program's arguments and environment, and the machine that it has.
#pragma once

#import <Foundation/NSDate.h>

@class NSArray<__covariant ObjectType>;
@class NSDictionary<__covariant KeyType, __covariant ObjectType>;

@interface NSProcessInfo : NSObject
@property(class, readonly) NSProcessInfo *processInfo;

@property(readonly, copy) NSArray<NSString *> *arguments;
@property(readonly, copy) NSDictionary<NSString *, NSString *> *environment;
@property(copy) NSString *processName;
@property(readonly) int processIdentifier;
@property(readonly, copy) NSString *globallyUniqueString;

@property(readonly, copy) NSString *hostName;
@property(readonly) NSUInteger processorCount;
@property(readonly) NSUInteger activeProcessorCount;
@property(readonly) unsigned long long physicalMemory;
@property(readonly) NSTimeInterval systemUptime;

/// Zero: none of the systems that Apple numbered.
- (NSUInteger)operatingSystem;
- (NSString *)operatingSystemName;
@property(readonly, copy) NSString *operatingSystemVersionString;
@end
