int main(void) { *(volatile int *)main = 0; }
