// run: -fobjc-arc-exceptions
#include "../array.m"
