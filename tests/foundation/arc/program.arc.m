// run: -fobjc-arc-exceptions --env GREETING=héllo
#include "../program.m"
