// run: -fobjc-arc-exceptions
#include "../values.m"
