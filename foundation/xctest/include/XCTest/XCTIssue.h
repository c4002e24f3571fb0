// What went wrong in a test, and where.
#pragma once

#import <Foundation/Foundation.h>

@class XCTAttachment;

typedef NS_ENUM(NSInteger, XCTIssueType) {
    XCTIssueTypeAssertionFailure,
    XCTIssueTypeThrownError,
    XCTIssueTypeUncaughtException,
    XCTIssueTypePerformanceRegression,
    XCTIssueTypeSystem,
    XCTIssueTypeUnmatchedExpectedFailure,
};

@interface XCTSourceCodeLocation : NSObject
- (instancetype)initWithFilePath:(NSString *)path lineNumber:(NSInteger)line;
@property(readonly) NSURL *fileURL;
@property(readonly) NSInteger lineNumber;
@end

@interface XCTSourceCodeContext : NSObject
- (instancetype)initWithLocation:(XCTSourceCodeLocation *)location;
@property(readonly) XCTSourceCodeLocation *location;
@end

@interface XCTIssue : NSObject <NSCopying>
- (instancetype)initWithType:(XCTIssueType)type compactDescription:(NSString *)description;
- (instancetype)initWithType:(XCTIssueType)type
          compactDescription:(NSString *)description
         detailedDescription:(NSString *)details
           sourceCodeContext:(XCTSourceCodeContext *)context
             associatedError:(NSError *)error
                 attachments:(NSArray<XCTAttachment *> *)attachments;
@property(readonly) XCTIssueType type;
@property(readonly, copy) NSString *compactDescription;
@property(readonly, copy) NSString *detailedDescription;
@property(readonly) XCTSourceCodeContext *sourceCodeContext;
@property(readonly) NSError *associatedError;
@property(readonly, copy) NSArray<XCTAttachment *> *attachments;
@end
