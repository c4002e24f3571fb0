// What `[Person alloc]` does: size the instance, zero a block, and write the isa.
#import <objc/NSObject.h>
#import <objc/runtime.h>

#include <malloc/malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

@interface Person : NSObject {
    id name;
    int age;
}
@end

@implementation Person
- (void)dealloc {
    puts("   -[Person dealloc] runs, and the block goes back to the heap");
}
@end

static const uint64_t *wordsOf(__unsafe_unretained id object) {
    return (const uint64_t *)(__bridge void *)object;
}

static unsigned long long field(uint64_t isa, int first, int width) {
    return isa >> first & ((1ull << width) - 1);
}

static void printIvars(Class cls) {
    unsigned count;
    Ivar *ivars = class_copyIvarList(cls, &count);
    for (unsigned i = 0; i < count; i++) {
        printf("   +%-2td %s.%s\n", ivar_getOffset(ivars[i]), class_getName(cls),
               ivar_getName(ivars[i]));
    }
    free(ivars);
}

static void printIsa(uint64_t isa) {
    Class cls = (__bridge Class)(void *)(field(isa, 3, 33) << 3);
    printf("   nonpointer         %llu\n", field(isa, 0, 1));
    printf("   has_assoc          %llu\n", field(isa, 1, 1));
    printf("   has_cxx_dtor       %llu\n", field(isa, 2, 1));
    printf("   shiftcls           %#llx (%s)\n", field(isa, 3, 33), class_getName(cls));
    printf("   magic              %#llx\n", field(isa, 36, 6));
    printf("   weakly_referenced  %llu\n", field(isa, 42, 1));
    printf("   deallocating       %llu\n", field(isa, 43, 1));
    printf("   has_sidetable_rc   %llu\n", field(isa, 44, 1));
    printf("   extra_rc           %llu\n", field(isa, 45, 19));
}

int main(void) {
    Person *person = [Person alloc];
    const uint64_t *words = wordsOf(person);
    size_t blockSize = malloc_size(words);

    puts("1. The size comes from the ivars");
    printIvars([NSObject class]);
    printIvars([Person class]);
    printf("   rounded up to 8, the instance is %zu bytes; to 16, its block is %zu\n",
           class_getInstanceSize([Person class]), blockSize);

    puts("2. The block is zero, but for its first word");
    for (size_t i = 0; i < blockSize / 8; i++) {
        printf("   %p  %016llx\n", (const void *)&words[i], (unsigned long long)words[i]);
    }

    puts("3. That word is the isa");
    printIsa(words[0]);

    puts("4. It keeps track of who refers to the object");
    Person *second = person;
    printf("   after a second strong reference, extra_rc is %llu\n",
           field(wordsOf(second)[0], 45, 19));
    __weak Person *weak = person;
    printf("   after a weak one, weakly_referenced is %llu\n", field(words[0], 42, 1));

    puts("5. The last release ends it");
    second = nil;
    person = nil;
    printf("   the weak reference is %s\n", weak ? "still set" : "nil");
    return 0;
}
