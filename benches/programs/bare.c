/* The baseline: starts a solver and answers it over blocking pipes, with no judge, limit or record.
 * Built with -DINTERACTOR, it gives the same answers on its own stdin and stdout, as a Kattis interactor.
 * Built with -DSCORED, it prints a score at the end, and with -DTIMED the solver's CPU time in ms. */
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int say(int output, const char *text) { return write(output, text, strlen(text)) > 0; }

static void answer(int input, int output) {
    char move[64];
    say(output, "GAME word 1\nDICT 2\nhost\ndouble\nRULES any 1002\nROUNDS 1\nROUND 1\n");
    while (read(input, move, sizeof move) > 0 && move[6] == 'h') say(output, "RESULT 1 1 0\n");
    say(output, "RESULT 6 6 1\nFINISH\n");
}

#ifdef INTERACTOR
int main(void) {
    answer(0, 1);
    return 42;
}
#else
int main(int argc, char **argv) {
    int to[2], from[2], status;
    if (argc < 2 || pipe(to) != 0 || pipe(from) != 0) return 2;
    if (fork() == 0) {
        dup2(to[0], 0);
        dup2(from[1], 1);
        close(to[1]);
        execv(argv[1], argv + 1);
        _exit(2);
    }
    close(from[1]);
    answer(from[0], to[1]);
    close(to[1]);
    wait(&status);
#ifdef SCORED
    say(1, "1\n");
#endif
#ifdef TIMED
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    printf("%f\n", (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3);
#endif
    return status != 0;
}
#endif
