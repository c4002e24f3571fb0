// run: --check
#include "../objects.arc.m"
