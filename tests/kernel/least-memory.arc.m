// run: --memory 16M
// The least memory that the command accepts holds a Foundation program and a second thread.
#import <Foundation/Foundation.h>
#include <pthread.h>

static void *greet(void *unused) {
    puts([@[ @"room", @"enough" ] componentsJoinedByString:@" "].UTF8String);
    return NULL;
}

int main(void) {
    pthread_t thread;
    return pthread_create(&thread, NULL, greet, NULL) || pthread_join(thread, NULL);
}
