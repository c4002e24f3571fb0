// run: -fobjc-arc-exceptions
#include "../subclasses.m"
