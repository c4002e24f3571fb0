// run: --icount --env BARE_TIME_SLICE_US=20
// The stress test with threads switched often, and at the same instructions on every run.
#include "stress.m"
