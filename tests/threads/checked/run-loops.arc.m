// run: --check -fobjc-arc-exceptions
#include "../run-loops.arc.m"
