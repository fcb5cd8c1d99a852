/* A contestant with a fault of your choice: misbehave MODE [NUMBER], where the number is of MiB unless the mode says otherwise.
 * It expects the word game with the secrets "double" and "our". Every process that it starts ends within a minute. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static const char WINNING[] = "GUESS double\nGUESS our\n";

static void say(const char *text) {
    if (write(1, text, strlen(text)) < 0) _exit(9);
}

static void read_to_end(void) {
    char bytes[4096];
    while (read(0, bytes, sizeof bytes) > 0) {}
}

static void read_until(const char *start) {
    char line[300];
    while (fgets(line, sizeof line, stdin) && strncmp(line, start, strlen(start)) != 0) {}
}

static void compute(double seconds) {
    struct timespec now;
    do {
        for (volatile int step = 0; step < 20000; step++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while (now.tv_sec + now.tv_nsec / 1e9 < seconds);
}

static void take_memory(size_t mib) {
    volatile char *bytes = malloc(mib << 20);
    for (size_t at = 0; at < mib << 20; at += 4096) bytes[at] = 1;
}

static int recurse(int depth) {
    volatile char frame[1024];
    frame[0] = 1;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

/* Lets the test see that this process is gone afterwards. */
static void note_pid(void) {
    FILE *pids = fopen("pids", "a");
    fprintf(pids, "%d\n", getpid());
    fclose(pids);
}

/* Leaves a child, and a grandchild in a session of its own; both hold the pipes. */
static void leave_children(void) {
    int ready[2];
    char none;
    if (pipe(ready) != 0) _exit(9);
    for (int detach = 0; detach < 2; detach++) {
        if (fork() != 0) continue;
        if (detach && (setsid() < 0 || fork() != 0)) _exit(0);
        note_pid();
        close(ready[1]);
        sleep(60);
        _exit(0);
    }
    close(ready[1]);
    if (read(ready[0], &none, 1) != 0) _exit(9);
}

static void run_workers(int rounds, int at_once, double seconds) {
    while (rounds--) {
        for (int worker = 0; worker < at_once; worker++) if (fork() == 0) { compute(seconds); _exit(0); }
        while (wait(NULL) > 0) {}
    }
}

/* How long the modes that wake themselves take to do so. */
static int delay_ms = 40;

static void *sleep_long(void *unused) { sleep(60); return unused; }
static void *compute_and_win(void *unused) { compute(delay_ms / 1000.0); say(WINNING); return unused; }
static void *sleep_and_win(void *unused) { usleep(delay_ms * 1000); say(WINNING); return unused; }
static void *compute_long(void *unused) { compute(60); return unused; }
static void *listen_only(void *unused) { read_to_end(); return unused; }
static void win_on_signal(int signal) { (void)signal; say(WINNING); }

static void *wait_timed_and_win(void *unused) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += 1 + delay_ms / 1000;
    pthread_mutex_lock(&lock);
    pthread_cond_timedwait(&never, &lock, &until);
    say(WINNING);
    return unused;
}

static pthread_t on_thread(void *(*work)(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) != 0) _exit(9);
    return thread;
}

int main(int argc, char **argv) {
    /* any-of FILE WEIGHT:MODE:NUMBER...: draws one of the modes, and says which on stderr and in the file. */
    if (strcmp(argv[1], "any-of") == 0) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        srand(now.tv_nsec);
        int total = 0, drawn = 3;
        for (int choice = 3; choice < argc; choice++) {
            total += atoi(argv[choice]);
            if (rand() % total < atoi(argv[choice])) drawn = choice;
        }
        FILE *chosen = fopen(argv[2], "a");
        strtok(argv[drawn], ":");
        argv[1] = strtok(NULL, ":");
        argv[2] = strtok(NULL, ":");
        fprintf(chosen, "%s\n", argv[1]);
        fclose(chosen);
        fprintf(stderr, "%s\n", argv[1]);
    }
    size_t mib = argc > 2 ? atoi(argv[2]) : 0;
#define MODE(name) if (strcmp(argv[1], name) == 0)

    MODE("fair") { read_until("ROUND 1"); say("GUESS double\n"); read_until("ROUND 2"); say("GUESS our\n"); read_to_end(); }
    MODE("win-and-exit") say(WINNING);
    MODE("close-stdin") { close(0); usleep(30000); say(WINNING); }
    MODE("close-stdout-without-newline") { say("GUESS double\nGUESS our"); close(1); read_to_end(); }
    MODE("quit") {}
    MODE("bad-move-then-crash") { say("oops\n"); abort(); }
    MODE("bad-move-then-hang") { say("GUESS 123\n"); compute(60); }
    MODE("memory-then-bad-move") { take_memory(mib); say("oops\n"); sleep(60); }
    MODE("moves-then-memory") {
        static char moves[4096];
        if (read(open("moves", O_RDONLY), moves, sizeof moves - 1) <= 0) return 9;
        say(moves);
        read_until("ROUND 2");
        take_memory(mib);
        sleep(60);
    }
    MODE("half-a-line-then-crash") { say("GUE"); abort(); }
    MODE("win-then-fail") { say(WINNING); return 3; }
    MODE("win-then-memory") { say(WINNING); take_memory(mib); }
    MODE("win-then-compute") { say(WINNING); compute(atoi(getenv("REFEREE_TIME_LIMIT_MS")) / 1000.0 + 0.005); }
    MODE("win-then-sleep") { say(WINNING); sleep(60); }
    MODE("abort") abort();
    MODE("segfault") raise(SIGSEGV);
    MODE("kill-itself") raise(SIGKILL);
    MODE("compute") compute(60);
    MODE("sleep") sleep(60);
    MODE("drip") for (int drop = 0; drop < 12000; drop++) { say("#"); usleep(5000); }
    MODE("flood-guesses") for (;;) say("GUESS host\nGUESS host\nGUESS host\nGUESS host\n");
    MODE("flood-comments") for (;;) printf("#%1000s\n", "");
    MODE("flood-slowly") for (int burst = 0; burst < 6000; burst++) { for (int move = 0; move < 20000; move++) puts("?"); compute(burst * 0.01); }
    /* For an interactor; the number is of questions. */
    MODE("ask") for (size_t question = 0; question < mib; question++) { say("?\n"); read_until(""); }
    MODE("endless-line") for (;;) say("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa");
    MODE("pipeline") { for (int move = 0; move < 200000; move++) puts("GUESS host"); fputs(WINNING, stdout); }
    MODE("flood-stderr") {
        fputs("first words\n", stderr);
        for (int line = 0; line < 80000; line++) fprintf(stderr, "%999d\n", line);
        fputs("last words\n", stderr);
        say(WINNING);
        return argc > 2;
    }

    MODE("leave-children") { leave_children(); say(WINNING); }
    MODE("leave-children-and-wait") { leave_children(); note_pid(); sleep(60); }
    MODE("compute-in-threads") { on_thread(compute_long); pthread_join(on_thread(compute_long), NULL); }
    MODE("compute-in-orphan") { if (fork() == 0) { setsid(); if (fork() == 0) compute(60); _exit(0); } sleep(60); }
    MODE("compute-in-unwaited-children") {
        signal(SIGCHLD, SIG_IGN);
        for (int child = 0; child < 100; child++) { if (fork() == 0) { compute(0.1); _exit(0); } wait(NULL); }
    }
    MODE("memory-in-children") { for (int child = 0; child < 3; child++) if (fork() == 0) { take_memory(mib); break; } sleep(60); }
    MODE("memory-shared-with-children") {
        take_memory(mib);
        for (int child = 0; child < 4; child++) if (fork() == 0) { take_memory(2); break; }
        sleep(60);
    }
    MODE("memory-then-vfork-and-sleep") { take_memory(mib); if (vfork() == 0) { sleep(60); _exit(0); } }
    MODE("memory-then-vfork") { take_memory(mib); if (vfork() == 0) { usleep(40000); _exit(0); } say(WINNING); }
    MODE("memory-then-workers") { take_memory(mib); run_workers(10, 2, 0.001); say(WINNING); }
    MODE("compute-in-turns") { run_workers(12, 1, 0.01); say(WINNING); }
    MODE("start-threads") {
        for (int thread = 0; thread < 20; thread++) on_thread(sleep_long);
        say(WINNING);
    }
#ifdef __linux__
    MODE("hide-and-sleep") { prctl(PR_SET_DUMPABLE, 0); sleep(60); }
#endif
    MODE("memory") { take_memory(mib); say(WINNING); }
    MODE("reserve-address-space") { void *volatile space = malloc(1UL << 30); if (!space) return 1; say(WINNING); }
    MODE("recurse") { recurse(mib << 10); say(WINNING); }
    MODE("check-inheritance") {
        struct rlimit core;
        for (int descriptor = 3; descriptor < 1024; descriptor++) if (fcntl(descriptor, F_GETFD) != -1) return 1;
        if (getrlimit(RLIMIT_CORE, &core) != 0 || core.rlim_cur != 0) return 2;
        if (signal(SIGPIPE, SIG_DFL) != SIG_DFL || signal(SIGCHLD, SIG_DFL) != SIG_DFL) return 3;
        say(WINNING);
    }
    MODE("kill-parent") { note_pid(); kill(getppid(), SIGKILL); sleep(60); }

    MODE("no-flush") { read_until("ROUND 1"); printf("GUESS double\n"); read_until("RESULT"); }
    MODE("no-newline") { say("GUESS double"); read_to_end(); }
    MODE("no-flush-on-thread") pthread_join(on_thread(listen_only), NULL);
    MODE("no-flush-in-poll") { struct pollfd input = {0, POLLIN, 0}; read_until("ROUND 1"); poll(&input, 1, 60000); }
    MODE("read-in-child-until-alarm") { if (fork() == 0) { ualarm(40000, 0); read_to_end(); } wait(NULL); say(WINNING); }
    /* The number is the delay in ms. */
    if (mib) delay_ms = mib;
    MODE("read-while-computing") { on_thread(compute_and_win); read_to_end(); }
    MODE("read-while-sleeping") { on_thread(sleep_and_win); read_to_end(); }
    MODE("read-while-waiting-timed") { on_thread(wait_timed_and_win); read_to_end(); }
    MODE("read-while-child-sleeps") { if (fork() == 0) sleep_and_win(NULL); else read_to_end(); }
    MODE("read-until-alarm") {
        struct itimerval soon = {{0, 0}, {delay_ms / 1000, delay_ms % 1000 * 1000}};
        signal(SIGALRM, win_on_signal);
        setitimer(ITIMER_REAL, &soon, NULL);
        read_to_end();
    }
    return 0;
}
