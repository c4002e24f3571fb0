// run: -fobjc-arc-exceptions
#include "../callbacks.m"
