// run: --check
#include "../threads.arc.m"
