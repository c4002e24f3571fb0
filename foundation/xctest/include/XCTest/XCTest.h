// All of XCTest. `bare-objc test` builds it with the tests.
#pragma once

#import <Foundation/Foundation.h>

#import <XCTest/XCTIssue.h>
#import <XCTest/XCTestAssertions.h>
#import <XCTest/XCTestCase.h>
#import <XCTest/XCTestExpectation.h>
