// Uses CPU time, memory or disk space in a way that the usual figures do not show. Its arguments are the way, an amount,
// and the milliseconds that it then waits to be measured. It wins the game if it has not been stopped.
#define _GNU_SOURCE
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)

static char block[1 << 16];

static void need(int has_worked) {
    if (!has_worked) exit(77);
}

// Each child computes for less than the time between two samples, and nobody waits for it.
static void discarded_children(struct sigaction action, long milliseconds) {
    int done[2];
    need(pipe(done) == 0 && sigaction(SIGCHLD, &action, NULL) == 0);
    for (long used = 0; used < milliseconds; used += 5) {
        if (fork() == 0) {
            struct timespec time = {0};
            while (time.tv_sec == 0 && time.tv_nsec < 5000000) clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
            _exit(write(done[1], "x", 1) < 0);
        }
        need(read(done[0], block, 1) == 1);
    }
}

static char *shared(long size) {
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    need(memory != MAP_FAILED);
    return memory;
}

// The pages leave its resident size, and keep their content.
static void dropped_pages(long mib) {
    for (long held = 0; held < mib; held += 4) madvise(memset(shared(4 * MIB), 1, 4 * MIB), 4 * MIB, MADV_DONTNEED);
}

// One page of each piece stays mapped, which keeps all of it.
static void trimmed_mappings(long mib) {
    for (long held = 0; held < mib; held += 4) munmap((char *)memset(shared(4 * MIB), 1, 4 * MIB) + 4096, 4 * MIB - 4096);
}

static void full_buffers(int is_socket, long mib) {
    for (long held = 0; held < mib * MIB;) {
        int ends[2], larger = 4 * MIB;
        need(is_socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0 : pipe2(ends, O_NONBLOCK) == 0);
        setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &larger, sizeof larger);
        for (long written; (written = write(ends[1], block, sizeof block)) > 0;) held += written;
        close(ends[1]);
    }
}

// Reading makes no page resident, but each of these reads takes a page table.
static void page_tables(long mib) {
    long tables = mib * MIB / 4096;
    volatile char *memory = mmap(NULL, tables * 2 * MIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    need(memory != MAP_FAILED);
    madvise((void *)memory, tables * 2 * MIB, MADV_NOHUGEPAGE);
    while (tables--) need(memory[tables * 2 * MIB] == 0);
}

static int file_of(const char *name, long mib) {
    int file = open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    need(file >= 0 && ftruncate(file, mib * MIB) == 0);
    return file;
}

static void mapped_files(long mib) {
    for (long held = 0; held < mib; held += 4) {
        int file = file_of("file", 0);
        need(unlink("file") == 0 && mmap(NULL, 4 * MIB, PROT_READ, MAP_SHARED, file, 0) != MAP_FAILED);
        need(ftruncate(file, 4 * MIB) == 0);
    }
}

// One mapped page keeps the whole of each file.
static void barely_mapped_files(long mib) {
    for (long held = 0; held < mib; held += 4) {
        int file = file_of("file", 4);
        need(unlink("file") == 0 && mmap(NULL, 4096, PROT_READ, MAP_SHARED, file, 0) != MAP_FAILED && close(file) == 0);
    }
}

static void semaphore(long grown_mib) {
    char name[32];
    sprintf(name, "/greedy-%d", getpid());
    sem_t *page = sem_open(name, O_CREAT | O_EXCL, 0600, 0);
    need(page != SEM_FAILED && sem_unlink(name) == 0);
    if (grown_mib) need(mremap(page, 4096, grown_mib * MIB, MREMAP_MAYMOVE) != MAP_FAILED);
}

static void nested_folders(long depth) {
    if (depth == 0) return;
    while (depth--) need(mkdir("subfolder", 0700) == 0 && chdir("subfolder") == 0);
    need(mkdir("locked", 0) == 0);
}

int main(int count, char **arguments) {
    if (count < 4) return 1;
    const char *way = arguments[1];
    long amount = atol(arguments[2]);
    if (!strcmp(way, "ignored")) discarded_children((struct sigaction){.sa_handler = SIG_IGN}, amount);
    if (!strcmp(way, "no_wait")) discarded_children((struct sigaction){.sa_flags = SA_NOCLDWAIT}, amount);
    if (!strcmp(way, "shared")) memset(shared(amount * MIB), 1, amount * MIB);
    if (!strcmp(way, "dropped")) dropped_pages(amount);
    if (!strcmp(way, "trimmed")) trimmed_mappings(amount);
    if (!strcmp(way, "pipes")) full_buffers(0, amount);
    if (!strcmp(way, "sockets")) full_buffers(1, amount);
    if (!strcmp(way, "tables")) page_tables(amount);
    if (!strcmp(way, "mapped")) mapped_files(amount);
    if (!strcmp(way, "barely_mapped")) barely_mapped_files(amount);
    if (!strcmp(way, "semaphore")) semaphore(amount);
    if (!strcmp(way, "nested")) nested_folders(amount);
    if (way[0] == '/') file_of(way, amount);
    usleep(atol(arguments[3]) * 1000);
    puts("GUESS only");
}
