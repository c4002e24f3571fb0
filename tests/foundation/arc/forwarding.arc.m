// run: -fobjc-arc-exceptions
#include "../forwarding.m"
