// run: -fobjc-arc-exceptions
#include "../tables.m"
