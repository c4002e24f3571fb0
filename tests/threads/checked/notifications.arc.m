// run: --check -fobjc-arc-exceptions
#include "../notifications.arc.m"
