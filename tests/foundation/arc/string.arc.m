// run: -fobjc-arc-exceptions
#include "../string.m"
