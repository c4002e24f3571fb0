// A pool is popped after another has taken its place.
#include "../check.h"

int main(void) {
    void *pool = objc_autoreleasePoolPush();
    objc_autoreleasePoolPop(pool);
    objc_autoreleasePoolPush();
    objc_autoreleasePoolPop(pool);
}
