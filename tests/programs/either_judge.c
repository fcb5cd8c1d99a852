/* A judge for misbehave.c, in the exit convention: either_judge INPUT [SOLVER].
 * With SOLVER, it starts that on two pipes. Otherwise it talks over its own stdin and stdout. */
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void start(const char *solver, FILE **from, FILE **to) {
    int input[2], output[2];
    if (pipe(input) != 0 || pipe(output) != 0) _exit(9);
    if (fork() == 0) {
        dup2(input[0], 0);
        dup2(output[1], 1);
        for (int end = 0; end < 2; end++) { close(input[end]); close(output[end]); }
        execlp(solver, solver, (char *)NULL);
        _exit(9);
    }
    close(input[0]);
    close(output[1]);
    *from = fdopen(output[0], "r");
    *to = fdopen(input[1], "w");
}

int main(int argc, char **argv) {
    FILE *from = stdin, *to = stdout;
    static char line[2048];
    if (argc > 2) start(argv[2], &from, &to);
    setvbuf(to, NULL, _IONBF, 0);
    fputs("ROUND 1\n", to);
    while (fgets(line, sizeof line, from) && strncmp(line, "GUESS our", 9) != 0) {
        if (strcmp(line, "?\n") == 0) { usleep(40000); fputs("answer\n", to); }
        else if (strcmp(line, "GUESS double\n") == 0) fputs("RESULT\nROUND 2\n", to);
        else if (strcmp(line, "GUESS host\n") != 0 && line[0] != '#' && line[0] != 'a') return 1;
    }
    fclose(to);
    wait(NULL);
    return 0;
}
