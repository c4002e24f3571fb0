// run: -fobjc-arc-exceptions
#include "../format.m"
