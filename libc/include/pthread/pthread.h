// Where Darwin keeps it.
#include <pthread.h>
