int main(void) {
    long *volatile null = 0;
    null[3] = 1;
}
