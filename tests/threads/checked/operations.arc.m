// run: --check -fobjc-arc-exceptions
#include "../operations.arc.m"
