// Nothing catches a C++ value.
struct Mishap {};

int main() { throw Mishap(); }
