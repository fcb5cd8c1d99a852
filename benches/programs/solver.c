/* solver N: makes N wrong guesses, then the right one. With "lazy" for N, it forgets to flush. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void read_until(const char *start) {
    char line[64];
    while (fgets(line, sizeof line, stdin) && strncmp(line, start, strlen(start)) != 0) {}
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    read_until("ROUND ");
    for (long left = atol(argv[1]); left >= 0; left--) {
        puts(left ? "GUESS host" : "GUESS double");
        if (strcmp(argv[1], "lazy") != 0) fflush(stdout);
        read_until("RESULT");
    }
    read_until("FINISH");
    return 0;
}
