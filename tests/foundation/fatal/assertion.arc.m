#import <Foundation/Foundation.h>

int main(int argc, char **argv) { NSCAssert(argc == 9, @"%d argument", argc); }
