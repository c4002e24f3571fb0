// run: --icount --cores 1 --env BARE_TIME_SLICE_US=5 -fobjc-arc-exceptions
#include "../observing.arc.m"
