// run: -fobjc-arc-exceptions
#include "../key_value.m"
