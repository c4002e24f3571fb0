// The frame reaches far past the stack's guard.
int main(void) {
    char frame[100 << 20];
    __asm__ volatile("strb wzr, [%0]" : : "r"(frame) : "memory");
}
