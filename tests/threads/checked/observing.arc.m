// run: --check -fobjc-arc-exceptions
#include "../observing.arc.m"
