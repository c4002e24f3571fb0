// Assertions and skips. Each may end with a format and its arguments, which are evaluated only if
// it fails. They work in any function and on any thread, and count against the running test.
#pragma once

#import <Foundation/Foundation.h>

#define XCTFail(...) _XCTFail(__FILE__, __LINE__, NULL, nil, _XCTNote(__VA_ARGS__))

#define XCTAssert(value, ...) _XCTTruth("(" #value ") is true", !(value), __VA_ARGS__)
#define XCTAssertTrue(value, ...) _XCTTruth("(" #value ") is true", !(value), __VA_ARGS__)
#define XCTAssertFalse(value, ...) _XCTTruth("(" #value ") is false", !!(value), __VA_ARGS__)
#define XCTAssertNotNil(value, ...) _XCTTruth("(" #value ") != nil", (value) == nil, __VA_ARGS__)
#define XCTAssertNil(value, ...) \
    _XCTAssert("(" #value ") == nil", id _xct_a = (value), _xct_a != nil, _XCTQuote(_xct_a), \
               __VA_ARGS__)

#define XCTAssertEqualObjects(a, b, ...) \
    _XCTObjects("(" #a ") equal to (" #b ")", (a), (b), \
                _xct_a != _xct_b && ![_xct_a isEqual:_xct_b], "is not equal to", __VA_ARGS__)
#define XCTAssertNotEqualObjects(a, b, ...) \
    _XCTObjects("(" #a ") not equal to (" #b ")", (a), (b), \
                _xct_a == _xct_b || [_xct_a isEqual:_xct_b], "is equal to", __VA_ARGS__)
#define XCTAssertIdentical(a, b, ...) \
    _XCTObjects("(" #a ") identical to (" #b ")", (a), (b), _xct_a != _xct_b, \
                "is not identical to", __VA_ARGS__)
#define XCTAssertNotIdentical(a, b, ...) \
    _XCTObjects("(" #a ") not identical to (" #b ")", (a), (b), _xct_a == _xct_b, \
                "is identical to", __VA_ARGS__)

#define XCTAssertEqual(a, b, ...) \
    _XCTScalars("(" #a ") equal to (" #b ")", (a), ==, (b), "is not equal to", __VA_ARGS__)
#define XCTAssertNotEqual(a, b, ...) \
    _XCTScalars("(" #a ") not equal to (" #b ")", (a), !=, (b), "is equal to", __VA_ARGS__)
#define XCTAssertGreaterThan(a, b, ...) \
    _XCTScalars("(" #a ") greater than (" #b ")", (a), >, (b), "is not greater than", __VA_ARGS__)
#define XCTAssertGreaterThanOrEqual(a, b, ...) \
    _XCTScalars("(" #a ") greater than or equal to (" #b ")", (a), >=, (b), "is less than", \
                __VA_ARGS__)
#define XCTAssertLessThan(a, b, ...) \
    _XCTScalars("(" #a ") less than (" #b ")", (a), <, (b), "is not less than", __VA_ARGS__)
#define XCTAssertLessThanOrEqual(a, b, ...) \
    _XCTScalars("(" #a ") less than or equal to (" #b ")", (a), <=, (b), "is greater than", \
                __VA_ARGS__)

#define XCTAssertEqualWithAccuracy(a, b, accuracy, ...) \
    _XCTNearness("(" #a ") equal to (" #b ") +/- (" #accuracy ")", (a), (b), (accuracy), 1, \
                 "is not equal to", __VA_ARGS__)
#define XCTAssertNotEqualWithAccuracy(a, b, accuracy, ...) \
    _XCTNearness("(" #a ") not equal to (" #b ") +/- (" #accuracy ")", (a), (b), (accuracy), 0, \
                 "is equal to", __VA_ARGS__)

#define XCTAssertThrows(action, ...) \
    _XCTThrowing("(" #action ") throws", (action), !_xct_threw, __VA_ARGS__)
#define XCTAssertThrowsSpecific(action, kind, ...) \
    _XCTThrowing("(" #action ") throws <" #kind ">", (action), !_XCTThrew(kind), __VA_ARGS__)
#define XCTAssertThrowsSpecificNamed(action, kind, title, ...) \
    _XCTThrowing("(" #action ") throws <" #kind ", " #title ">", (action), \
                 !_XCTThrewNamed(kind, (title)), __VA_ARGS__)
#define XCTAssertNoThrow(action, ...) \
    _XCTThrowing("(" #action ") does not throw", (action), _xct_threw, __VA_ARGS__)
#define XCTAssertNoThrowSpecific(action, kind, ...) \
    _XCTThrowing("(" #action ") does not throw <" #kind ">", (action), _XCTThrew(kind), __VA_ARGS__)
#define XCTAssertNoThrowSpecificNamed(action, kind, title, ...) \
    _XCTThrowing("(" #action ") does not throw <" #kind ", " #title ">", (action), \
                 _XCTThrewNamed(kind, (title)), __VA_ARGS__)

#define XCTSkip(...) _XCTSkip(__FILE__, __LINE__, NULL, _XCTNote(__VA_ARGS__))
#define XCTSkipIf(value, ...) \
    ((value) ? _XCTSkip(__FILE__, __LINE__, "(" #value ") is true", _XCTNote(__VA_ARGS__)) \
             : (void)0)
#define XCTSkipUnless(value, ...) \
    ((value) ? (void)0 \
             : _XCTSkip(__FILE__, __LINE__, "(" #value ") is false", _XCTNote(__VA_ARGS__)))

// The rest is how they are made.

/// Ends a test early, after a skip or a failure. Assertions let it pass.
@interface _XCTestCaseInterruptionException : NSException
@end

FOUNDATION_EXPORT void _XCTFail(const char *file, NSUInteger line, const char *claim,
                                NSString *finding, NSString *note);
FOUNDATION_EXPORT void _XCTFailByThrowing(const char *file, NSUInteger line, const char *claim,
                                          id thrown, NSString *note);
FOUNDATION_EXPORT void _XCTSkip(const char *file, NSUInteger line, const char *cause,
                                NSString *note) __attribute__((noreturn));
FOUNDATION_EXPORT NSString *_XCTFormatNote(NSString *format, ...) NS_FORMAT_FUNCTION(1, 2);
FOUNDATION_EXPORT NSString *_XCTQuote(id object);
FOUNDATION_EXPORT NSString *_XCTQuoteValue(const void *value, const char *type, size_t size);
FOUNDATION_EXPORT NSString *_XCTDescribeThrown(id thrown);
FOUNDATION_EXPORT NSString *_XCTRelate(NSString *a, const char *relation, NSString *b,
                                       NSString *accuracy);

#define _XCTNote(...) _XCTFormatNote(@" - " __VA_ARGS__)
#define _XCTValue(name) _XCTQuoteValue((const void *)&name, @encode(__typeof__(name)), sizeof name)

// The comma turns an array into a pointer, and a bit-field into its type.
#ifdef __cplusplus
#define _XCTLet(name, value) __typeof__(value) name = value
#else
#define _XCTLet(name, value) __typeof__((void)0, value) name = value
#endif

#define _XCTAssert(claim, declarations, hasFailed, finding, ...) \
    do { \
        @try { \
            declarations; \
            if (hasFailed) _XCTFail(__FILE__, __LINE__, claim, finding, _XCTNote(__VA_ARGS__)); \
        } @catch (_XCTestCaseInterruptionException *) { @throw; } @catch (id _xct_thrown) { \
            _XCTFailByThrowing(__FILE__, __LINE__, claim, _xct_thrown, _XCTNote(__VA_ARGS__)); \
        } @catch (...) { \
            _XCTFailByThrowing(__FILE__, __LINE__, claim, nil, _XCTNote(__VA_ARGS__)); \
        } \
    } while (0)

#define _XCTTruth(claim, hasFailed, ...) _XCTAssert(claim, , hasFailed, nil, __VA_ARGS__)

#define _XCTObjects(claim, a, b, hasFailed, relation, ...) \
    _XCTAssert(claim, id _xct_a = a; \
               id _xct_b = b, hasFailed, \
               _XCTRelate(_XCTQuote(_xct_a), relation, _XCTQuote(_xct_b), nil), __VA_ARGS__)

#define _XCTScalars(claim, a, holds, b, relation, ...) \
    _XCTAssert(claim, _XCTLet(_xct_a, a); \
               _XCTLet(_xct_b, b), !(_xct_a holds _xct_b), \
               _XCTRelate(_XCTValue(_xct_a), relation, _XCTValue(_xct_b), nil), __VA_ARGS__)

// The smaller is taken from the larger, since they may be unsigned. A NaN is near nothing.
#define _XCTNearness(claim, a, b, accuracy, shouldBeNear, relation, ...) \
    _XCTAssert(claim, _XCTLet(_xct_a, a); _XCTLet(_xct_b, b); \
               _XCTLet(_xct_c, accuracy), \
               (_xct_a == _xct_b || \
                (_xct_a > _xct_b ? _xct_a - _xct_b : _xct_b - _xct_a) <= _xct_c) != shouldBeNear, \
               _XCTRelate(_XCTValue(_xct_a), relation, _XCTValue(_xct_b), _XCTValue(_xct_c)), \
               __VA_ARGS__)

#define _XCTThrew(kind) [_xct_thrown isKindOfClass:[kind class]]
#define _XCTThrewNamed(kind, title) \
    (_XCTThrew(kind) && [[(NSException *)_xct_thrown name] isEqual:title])

#define _XCTThrowing(claim, action, hasFailed, ...) \
    do { \
        BOOL _xct_threw = YES; \
        id _xct_thrown = nil; \
        @try { \
            (void)action; \
            _xct_threw = NO; \
        } @catch (_XCTestCaseInterruptionException *) { @throw; } @catch (id _xct_caught) { \
            _xct_thrown = _XCTKeep(_xct_caught); \
        } @catch (...) {} \
        if (hasFailed) \
            _XCTFail(__FILE__, __LINE__, claim, \
                     _xct_threw ? _XCTDescribeThrown(_xct_thrown) : nil, _XCTNote(__VA_ARGS__)); \
    } while (0)

#if __has_feature(objc_arc)
#define _XCTKeep(object) object
#else
#define _XCTKeep(object) [[object retain] autorelease]
#endif
