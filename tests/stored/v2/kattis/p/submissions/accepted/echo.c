#include <stdio.h>
int main(void) { printf("%c\n", getchar()); }
