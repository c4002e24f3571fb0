// Exceptions and assertions.
#pragma once

#import <Foundation/NSString.h>

@class NSNumber, NSArray<__covariant ObjectType>;
@class NSDictionary<__covariant KeyType, __covariant ObjectType>;

typedef NSString *NSExceptionName;
FOUNDATION_EXPORT NSExceptionName const NSGenericException;
FOUNDATION_EXPORT NSExceptionName const NSRangeException;
FOUNDATION_EXPORT NSExceptionName const NSInvalidArgumentException;
FOUNDATION_EXPORT NSExceptionName const NSInternalInconsistencyException;
FOUNDATION_EXPORT NSExceptionName const NSMallocException;
FOUNDATION_EXPORT NSExceptionName const NSObjectInaccessibleException;
FOUNDATION_EXPORT NSExceptionName const NSObjectNotAvailableException;
FOUNDATION_EXPORT NSExceptionName const NSDestinationInvalidException;
FOUNDATION_EXPORT NSExceptionName const NSInconsistentArchiveException;

@interface NSException : NSObject <NSCopying>
+ (NSException *)exceptionWithName:(NSExceptionName)name
                            reason:(NSString *)reason
                          userInfo:(NSDictionary *)userInfo;
- (instancetype)initWithName:(NSExceptionName)name
                      reason:(NSString *)reason
                    userInfo:(NSDictionary *)userInfo;

@property(readonly, copy) NSExceptionName name;
@property(readonly, copy) NSString *reason;
@property(readonly, copy) NSDictionary *userInfo;
/// The calls that led to its first throw, innermost first. Nil until then.
@property(readonly, copy) NSArray<NSNumber *> *callStackReturnAddresses;
/// The same, as lines of text. They have addresses, and no names.
@property(readonly, copy) NSArray<NSString *> *callStackSymbols;

- (void)raise;
+ (void)raise:(NSExceptionName)name format:(NSString *)format, ... NS_FORMAT_FUNCTION(2, 3);
+ (void)raise:(NSExceptionName)name
       format:(NSString *)format
    arguments:(va_list)arguments NS_FORMAT_FUNCTION(2, 0);
@end

// What came before `@try`.
// clang-format off
#define NS_DURING @try {
#define NS_HANDLER } @catch (NSException *localException) {
#define NS_ENDHANDLER }
// clang-format on
#define NS_VALUERETURN(value, type) return (value)
#define NS_VOIDRETURN return

/// Runs before an uncaught exception stops the program.
typedef void NSUncaughtExceptionHandler(NSException *exception);
FOUNDATION_EXPORT NSUncaughtExceptionHandler *NSGetUncaughtExceptionHandler(void);
FOUNDATION_EXPORT void NSSetUncaughtExceptionHandler(NSUncaughtExceptionHandler *handler);

/// Logs a failed assertion, and raises `NSInternalInconsistencyException`.
@interface NSAssertionHandler : NSObject
@property(class, readonly) NSAssertionHandler *currentHandler;
- (void)handleFailureInMethod:(SEL)selector
                       object:(id)object
                         file:(NSString *)file
                   lineNumber:(NSInteger)line
                  description:(NSString *)format, ...;
- (void)handleFailureInFunction:(NSString *)function
                           file:(NSString *)file
                     lineNumber:(NSInteger)line
                    description:(NSString *)format, ...;
@end

#ifdef NS_BLOCK_ASSERTIONS
#define NSAssert(condition, ...) ((void)0)
#define NSCAssert(condition, ...) ((void)0)
#else
#define NSAssert(condition, ...) \
    do { \
        if (!(condition)) \
            [NSAssertionHandler.currentHandler handleFailureInMethod:_cmd \
                                                              object:self \
                                                                file:@__FILE_NAME__ \
                                                          lineNumber:__LINE__ \
                                                         description:__VA_ARGS__]; \
    } while (0)
#define NSCAssert(condition, ...) \
    do { \
        if (!(condition)) \
            [NSAssertionHandler.currentHandler handleFailureInFunction:@(__PRETTY_FUNCTION__) \
                                                                  file:@__FILE_NAME__ \
                                                            lineNumber:__LINE__ \
                                                           description:__VA_ARGS__]; \
    } while (0)
#endif

#define NSParameterAssert(condition) \
    NSAssert(condition, @"Invalid parameter not satisfying: %@", @ #condition)
#define NSCParameterAssert(condition) \
    NSCAssert(condition, @"Invalid parameter not satisfying: %@", @ #condition)
#define NSAssert1 NSAssert
#define NSAssert2 NSAssert
#define NSAssert3 NSAssert
#define NSAssert4 NSAssert
#define NSAssert5 NSAssert
#define NSCAssert1 NSCAssert
#define NSCAssert2 NSCAssert
#define NSCAssert3 NSCAssert
#define NSCAssert4 NSCAssert
#define NSCAssert5 NSCAssert
