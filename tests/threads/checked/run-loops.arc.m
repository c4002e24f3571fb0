// run: --check
#include "../run-loops.arc.m"
