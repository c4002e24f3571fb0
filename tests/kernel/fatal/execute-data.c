static unsigned code[] = {0xd65f03c0}; // ret

int main(void) { ((void (*)(void))code)(); }
