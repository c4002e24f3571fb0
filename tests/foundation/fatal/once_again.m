#import <Foundation/Foundation.h>

int main(void) {
    static dispatch_once_t once;
    dispatch_once(&once, ^{ dispatch_once(&once, ^{}); });
}
