// Of Core Graphics there is only the geometry.
#pragma once

#include <CoreGraphics/CGGeometry.h>
