int main(void) { __asm__ volatile("udf #0"); }
