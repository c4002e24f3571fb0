// Points, sizes and rectangles. A rectangle's width or height may be negative.
#pragma once

#include <CoreGraphics/CGBase.h>

typedef struct __attribute__((objc_boxable)) CGPoint {
    CGFloat x, y;
} CGPoint;

typedef struct __attribute__((objc_boxable)) CGSize {
    CGFloat width, height;
} CGSize;

typedef struct __attribute__((objc_boxable)) CGVector {
    CGFloat dx, dy;
} CGVector;

typedef struct __attribute__((objc_boxable)) CGRect {
    CGPoint origin;
    CGSize size;
} CGRect;

static const CGPoint CGPointZero = {0, 0};
static const CGSize CGSizeZero = {0, 0};
static const CGRect CGRectZero = {{0, 0}, {0, 0}};

CG_INLINE CGPoint CGPointMake(CGFloat x, CGFloat y) { return (CGPoint){x, y}; }
CG_INLINE CGSize CGSizeMake(CGFloat width, CGFloat height) { return (CGSize){width, height}; }
CG_INLINE CGVector CGVectorMake(CGFloat dx, CGFloat dy) { return (CGVector){dx, dy}; }
CG_INLINE CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width, CGFloat height) {
    return (CGRect){{x, y}, {width, height}};
}

CG_INLINE CGFloat CGRectGetWidth(CGRect rect) { return __builtin_fabs(rect.size.width); }
CG_INLINE CGFloat CGRectGetHeight(CGRect rect) { return __builtin_fabs(rect.size.height); }
CG_INLINE CGFloat CGRectGetMinX(CGRect rect) {
    return rect.origin.x + __builtin_fmin(rect.size.width, 0);
}
CG_INLINE CGFloat CGRectGetMinY(CGRect rect) {
    return rect.origin.y + __builtin_fmin(rect.size.height, 0);
}
CG_INLINE CGFloat CGRectGetMidX(CGRect rect) { return rect.origin.x + rect.size.width / 2; }
CG_INLINE CGFloat CGRectGetMidY(CGRect rect) { return rect.origin.y + rect.size.height / 2; }
CG_INLINE CGFloat CGRectGetMaxX(CGRect rect) {
    return rect.origin.x + __builtin_fmax(rect.size.width, 0);
}
CG_INLINE CGFloat CGRectGetMaxY(CGRect rect) {
    return rect.origin.y + __builtin_fmax(rect.size.height, 0);
}

CG_INLINE CGRect CGRectStandardize(CGRect rect) {
    return CGRectMake(CGRectGetMinX(rect), CGRectGetMinY(rect), CGRectGetWidth(rect),
                      CGRectGetHeight(rect));
}
CG_INLINE CGRect CGRectOffset(CGRect rect, CGFloat dx, CGFloat dy) {
    return CGRectStandardize((CGRect){{rect.origin.x + dx, rect.origin.y + dy}, rect.size});
}

CG_INLINE bool CGPointEqualToPoint(CGPoint a, CGPoint b) { return a.x == b.x && a.y == b.y; }
CG_INLINE bool CGSizeEqualToSize(CGSize a, CGSize b) {
    return a.width == b.width && a.height == b.height;
}
CG_INLINE bool CGRectEqualToRect(CGRect a, CGRect b) {
    a = CGRectStandardize(a), b = CGRectStandardize(b);
    return CGPointEqualToPoint(a.origin, b.origin) && CGSizeEqualToSize(a.size, b.size);
}
CG_INLINE bool CGRectIsEmpty(CGRect rect) { return rect.size.width == 0 || rect.size.height == 0; }
CG_INLINE bool CGRectContainsPoint(CGRect rect, CGPoint point) {
    return point.x >= CGRectGetMinX(rect) && point.x < CGRectGetMaxX(rect) &&
           point.y >= CGRectGetMinY(rect) && point.y < CGRectGetMaxY(rect);
}
