// musl's types, but for those of threads, which <pthread.h> has. Every header includes this anew.
#ifndef __DEFINED_pthread_t
typedef struct __bare_thread *pthread_t;
typedef struct __bare_thread_attributes pthread_attr_t;
#define __DEFINED_pthread_t
#define __DEFINED_pthread_attr_t
#define __DEFINED_pthread_cond_t
#define __DEFINED_pthread_condattr_t
#define __DEFINED_pthread_key_t
#define __DEFINED_pthread_mutex_t
#define __DEFINED_pthread_mutexattr_t
#define __DEFINED_pthread_once_t
#define __DEFINED_pthread_rwlock_t
#define __DEFINED_pthread_rwlockattr_t
#endif

#include_next <bits/alltypes.h>
