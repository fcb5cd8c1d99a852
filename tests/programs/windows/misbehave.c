/* A Windows program with a fault of your choice: misbehave MODE [ARGUMENTS].
 * As a contestant it expects the word game with the secrets "double" and "our". Every process ends within a minute. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static const char WINNING[] = "GUESS double\nGUESS our\n";

static void say(const char *text) {
    if (fputs(text, stdout) < 0 || fflush(stdout) != 0) exit(9);
}

static void read_until(const char *start) {
    char line[300];
    while (fgets(line, sizeof line, stdin) && strncmp(line, start, strlen(start)) != 0) {}
}

static void compute(void) {
    for (DWORD start = GetTickCount(); GetTickCount() - start < 60000;) {}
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

/* Ends a crashed process as Windows does in the referee's job. Wine 8 would exit with 0 after a stack overflow, and
 * otherwise start a debugger, in the middle of which a kill can crash Wine's server. */
static LONG WINAPI end_at_once(EXCEPTION_POINTERS *exception) {
    return TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
}

/* Starts this program again, with our pipes. */
static HANDLE start(const char *arguments, DWORD flags) {
    WCHAR program[MAX_PATH], command[200];
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    GetModuleFileNameW(NULL, program, MAX_PATH);
    swprintf(command, 200, L"misbehave %hs", arguments);
    return CreateProcessW(program, command, NULL, NULL, TRUE, flags, NULL, NULL, &startup, &child) ? child.hProcess : NULL;
}

/* The file `alive-NAME` cannot be opened for as long as this process lives. */
static void mark_alive(const char *name) {
    char file[100];
    snprintf(file, sizeof file, "alive-%s", name);
    if (CreateFileA(file, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL) == INVALID_HANDLE_VALUE) exit(9);
}

static int count_marks(BOOL only_of_living) {
    WIN32_FIND_DATAA found;
    HANDLE search = FindFirstFileA("alive-*", &found);
    int count = 0;
    for (BOOL more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileA(search, &found)) {
        if (!only_of_living || CreateFileA(found.cFileName, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE) count++;
    }
    return count;
}

/* Leaves a child, an orphan, and one that has tried to leave the job. All hold the pipes. Notes its scratch folder too. */
static void leave_children(void) {
    FILE *folders = fopen("scratch-folders", "a");
    fprintf(folders, "%s\n", getenv("REFEREE_DIR"));
    fclose(folders);
    start("linger child", 0);
    start("orphan linger orphan", CREATE_NEW_PROCESS_GROUP);
    if (!start("linger runaway", CREATE_BREAKAWAY_FROM_JOB)) start("linger runaway", 0);
    for (int tries = 0; tries < 3000 && count_marks(FALSE) < 3; tries++) Sleep(20);
}

int main(int argc, char **argv) {
    int number = argc > 2 ? atoi(argv[2]) : 0;
    volatile int zero = 0;
    AddVectoredExceptionHandler(1, end_at_once);
#define MODE(name) if (strcmp(argv[1], name) == 0)

    MODE("fair") { read_until("ROUND 1"); say("GUESS double\n"); read_until("ROUND 2"); say("GUESS our\n"); read_until("never"); }
    MODE("win-and-exit") say(WINNING);
    MODE("close-stdin") { fclose(stdin); Sleep(30); say(WINNING); }
    MODE("empty-write") { DWORD length; WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), "", 0, &length, NULL); Sleep(50); say(WINNING); }
    MODE("pipeline") { for (int move = 0; move < 20000; move++) puts("GUESS host"); say(WINNING); }
    MODE("flood-stderr") { for (int line = 0; line < 2000; line++) fprintf(stderr, "%999d\n", line); fputs("last words\n", stderr); return 1; }
    MODE("flood-comments") {
        static char comments[1 << 16];
        DWORD length;
        for (size_t at = 0; at < sizeof comments; at++) comments[at] = at % 1024 == 1023 ? '\n' : '#';
        while (WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), comments, sizeof comments, &length, NULL)) {}
    }
    MODE("quit") {}
    MODE("say-then-crash") { say(argv[2]); say("\n"); *(volatile int *)(size_t)zero = 1; }
    MODE("win-then-fail") { say(WINNING); return -1; }
    MODE("bad-pointer") *(volatile int *)(size_t)zero = 1;
    MODE("divide") return argc / zero;
    MODE("recurse") { recurse(number << 10); say(WINNING); }
    MODE("compute") compute();
    MODE("sleep") Sleep(60000);
    MODE("no-flush") { fputs("GUESS double\n", stdout); read_until("RESULT"); }
    MODE("memory") { take_memory(number); Sleep(60000); }
    MODE("memory-in-children") { for (int child = 0; child < 3; child++) start("memory 50", 0); Sleep(60000); }
    MODE("reserve-memory") { void *volatile space = malloc(1 << 30); if (!space) return 1; Sleep(100); say(WINNING); }
    MODE("compute-in-orphan") { start("orphan compute", 0); Sleep(60000); }

    MODE("orphan") start(strstr(GetCommandLineA(), "orphan ") + strlen("orphan "), 0);
    MODE("linger") { mark_alive(argv[2]); Sleep(60000); }
    MODE("leave-children") { if (count_marks(TRUE) > 0) return 1; leave_children(); }
    MODE("leave-children-and-wait") { leave_children(); mark_alive("leader"); Sleep(60000); }
    /* Passes the first case, and stays in the second. */
    MODE("stay-second-time") if (!CreateDirectoryA("played", NULL)) { leave_children(); mark_alive("leader"); Sleep(60000); }
    MODE("count-living") printf("%d", count_marks(TRUE));

    /* A Kattis interactor, which wants the word of its input file back, and a contestant for it. */
    MODE("judge") {
        char word[100] = "", answer[100] = "";
        fgets(word, sizeof word, fopen(argv[2], "r"));
        say(word);
        fgets(answer, sizeof answer, stdin);
        fprintf(stderr, "read %s", answer);
        return strcmp(word, answer) == 0 ? 42 : 43;
    }
    MODE("echo") { char word[100] = ""; fgets(word, sizeof word, stdin); say(word); }
    /* A compiler: copy SOURCE PROGRAM LOG. */
    MODE("copy") return !CopyFileA(argv[2], argv[3], TRUE) || fputs("built", fopen(argv[4], "a")) < 0;
    return 0;
}
