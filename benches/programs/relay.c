/* relay JUDGE SOLVER ARGUMENTS...: the least that a relay can do. It copies bytes both ways, and keeps none.
 * At the end it prints the solver's CPU time in ms. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct program {
    pid_t id;
    int input, output;
};

static struct program start(char **command) {
    int to[2], from[2];
    if (pipe2(to, O_CLOEXEC) != 0 || pipe2(from, O_CLOEXEC) != 0) exit(2);
    pid_t id = fork();
    if (id == 0) {
        dup2(to[0], 0);
        dup2(from[1], 1);
        execv(command[0], command);
        _exit(2);
    }
    close(to[0]);
    close(from[1]);
    return (struct program){id, to[1], from[0]};
}

/* Tells whether the writer's output is still open. */
static int copy(struct program writer, struct program reader) {
    char bytes[4096];
    ssize_t count = read(writer.output, bytes, sizeof bytes);
    return count > 0 && write(reader.input, bytes, count) == count;
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    struct program judge = start((char *[]){argv[1], NULL}), solver = start(argv + 2);
    struct pollfd outputs[] = {{judge.output, POLLIN, 0}, {solver.output, POLLIN, 0}};
    while (poll(outputs, 2, -1) > 0) {
        if (outputs[0].revents && !copy(judge, solver)) break;
        if (outputs[1].revents && !copy(solver, judge)) break;
    }
    int status;
    struct rusage used;
    if (wait4(solver.id, &status, 0, &used) != solver.id) return 2;
    printf("%f\n", (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3);
    return status != 0;
}
