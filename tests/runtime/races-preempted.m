// run: --icount --cores 1 --env BARE_TIME_SLICE_US=5
// The same races on one core, where a thread can lose it at any instruction. That finds faults
// which four cores meet only by luck, and finds them on every run.
#include "races.m"
