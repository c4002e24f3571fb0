// run: -fobjc-arc-exceptions
#include "../hashed.m"
