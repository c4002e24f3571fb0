// run: --check -fobjc-arc-exceptions
#include "../threads.arc.m"
