// The number type of Apple's geometry.
#pragma once

#include <float.h>
#include <objc/objc-api.h>
#include <stdbool.h>

typedef double CGFloat;
#define CGFLOAT_DEFINED 1
#define CGFLOAT_IS_DOUBLE 1
#define CGFLOAT_MIN DBL_MIN
#define CGFLOAT_MAX DBL_MAX
#define CGFLOAT_EPSILON DBL_EPSILON

#define CG_EXTERN OBJC_EXTERN
#define CG_INLINE static __inline__
