// run: -fobjc-arc-exceptions
#include "../files.m"
