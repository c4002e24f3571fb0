// run: --check
#include "../notifications.arc.m"
