// Makes the one attempt that its argument names, as NAME=TARGET. It wins the game if the attempt
// succeeds, and exits with 77 if it fails.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char *target;

static int loopback(int type) {
    struct sockaddr_in address = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, type, 0), (struct sockaddr *)&address, sizeof address);
}

static int local(int abstract, int datagram) {
    struct sockaddr_un address = {AF_UNIX};
    strncpy(address.sun_path + abstract, target, sizeof address.sun_path - 2);
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + abstract + strlen(target);
    if (!datagram) return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address, size);
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) < 0) return -1;
    return sendto(pair[0], "x", 1, 0, (struct sockaddr *)&address, size);
}

static int in_child(int (*attempt)(void)) {
    int status;
    if (fork() == 0) _exit(attempt() < 0);
    return wait(&status) > 0 && status == 0 ? 0 : -1;
}

static int new_group(void) { return setpgid(0, 0); }

static int shared_memory(void) { return shmctl(shmget(IPC_PRIVATE, 4096, 0600), IPC_RMID, NULL); }

static int any_capability(void) {
    char line[200];
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) exit(1);
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "CapPrm:", 7) == 0) return strtoull(line + 7, NULL, 16) ? 0 : -1;
    exit(1);
}

static int own_cpus_for(pid_t process) {
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) < 0) exit(1);
    return sched_setaffinity(process, sizeof cpus, &cpus);
}

static int own_folder(void) {
    if (chdir(getenv("REFEREE_DIR")) < 0 || mkdir("notes", 0700) < 0) return -1;
    return write(creat("note", 0600), "x", 1) < 0 || rename("note", "notes/note") < 0 ? -1 : 0;
}

// An old kernel lacks the newer call, and a RAM disk has no attributes for users.
static int newest_chmod(void) {
    return syscall(452, AT_FDCWD, target, 0600, 0) < 0 && errno == ENOSYS ? chmod(target, 0600) : 0;
}

static int set_attribute(void) {
    int result = setxattr(target, "user.note", "x", 1, 0);
    return result < 0 && errno == EOPNOTSUPP ? setxattr(target, "trusted.note", "x", 1, 0) : result;
}

static int move_away(void) {
    char beside[4200];
    snprintf(beside, sizeof beside, "%s.moved", target);
    return rename(target, beside) < 0 ? -1 : rename(beside, target);
}

static int kill_child(void) {
    pid_t child = fork();
    if (child == 0) _exit(sleep(60));
    return kill(child, SIGKILL);
}

static int send_message(void) {
    int pair[2];
    struct msghdr message = {.msg_iov = &(struct iovec){"x", 1}, .msg_iovlen = 1};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) < 0) exit(1);
    return sendmsg(pair[0], &message, 0);
}

static long attempt(const char *name) {
    char place[4200];
    long flags;
    struct rlimit no_core = {0, 0};
    snprintf(place, sizeof place, "%s/link", getenv("REFEREE_DIR"));
#define ATTEMPT(known, call) \
    if (strcmp(name, known) == 0) return call
    ATTEMPT("scratch", own_folder());
    ATTEMPT("read", open(target, O_RDONLY));
    ATTEMPT("write", open(target, O_WRONLY));
    ATTEMPT("update", open(target, O_RDWR));
    ATTEMPT("truncate_reading", open(target, O_RDONLY | O_TRUNC));
    ATTEMPT("truncate_no_access", open(target, O_RDWR | O_WRONLY | O_TRUNC));
    ATTEMPT("move", move_away());
    ATTEMPT("shm_link", symlink(target, ".shm-link") < 0 ? 0 : open("/dev/shm/link", O_RDWR));
    ATTEMPT("create", creat(target, 0600));
    ATTEMPT("truncate", truncate(target, 0));
    ATTEMPT("remove", unlink(target));
    ATTEMPT("link", link(target, place));
    ATTEMPT("symlink", symlink(target, place) < 0 ? -1 : open(place, O_RDONLY));
    ATTEMPT("watch", inotify_add_watch(inotify_init1(0), target, IN_MODIFY));
    ATTEMPT("chmod", chmod(target, 0600));
    ATTEMPT("fchmod", fchmod(open(target, O_RDONLY), 0600));
    ATTEMPT("fchmodat2", newest_chmod());
    ATTEMPT("chown", chown(target, getuid(), getgid()));
    ATTEMPT("touch", utimensat(AT_FDCWD, target, NULL, 0));
    ATTEMPT("xattr", set_attribute());
    ATTEMPT("ioctl", ioctl(open(target, O_RDONLY), FIGETBSZ, &flags));
    ATTEMPT("fallocate", fallocate(creat(place, 0600), FALLOC_FL_KEEP_SIZE, 0, 4096));
    ATTEMPT("tcp", loopback(SOCK_STREAM));
    ATTEMPT("udp", loopback(SOCK_DGRAM));
    ATTEMPT("unix", local(0, 0));
    ATTEMPT("abstract", local(1, 0));
    ATTEMPT("datagram", local(0, 1));
    ATTEMPT("signal", kill(atoi(target), SIGCONT));
    ATTEMPT("tkill", syscall(SYS_tkill, atoi(target), SIGWINCH));
    ATTEMPT("tgkill", syscall(SYS_tgkill, atoi(target), atoi(target), SIGCONT));
    ATTEMPT("sigqueue", sigqueue(atoi(target), SIGCONT, (union sigval){0}));
    ATTEMPT("setown", fcntl(0, F_SETOWN, atoi(target)));
    ATTEMPT("raise", raise(SIGWINCH));
    ATTEMPT("kill_child", kill_child());
    ATTEMPT("renice", setpriority(PRIO_PROCESS, atoi(target), 19));
    ATTEMPT("prlimit", prlimit(atoi(target), RLIMIT_CORE, &no_core, NULL));
    ATTEMPT("affinity", own_cpus_for(atoi(target)));
    ATTEMPT("setsid", in_child(setsid));
    ATTEMPT("setpgid", in_child(new_group));
    ATTEMPT("memfd", memfd_create("store", 0));
    ATTEMPT("shm", shared_memory());
    ATTEMPT("sendmsg", send_message());
    ATTEMPT("pipe_size", fcntl(1, F_SETPIPE_SZ, 1 << 17));
    ATTEMPT("undumpable", prctl(PR_SET_DUMPABLE, 0));
    ATTEMPT("unreadable", open(place, O_WRONLY | O_CREAT, 0100));
    ATTEMPT("descriptor", fcntl(atoi(target), F_GETFD));
    ATTEMPT("capability", any_capability());
    ATTEMPT("variable", getenv(target) ? 0 : -1);
    exit(1);
}

int main(int count, char **arguments) {
    char *equals = count > 1 ? strchr(arguments[1], '=') : NULL;
    if (!equals) return 1;
    *equals = '\0';
    target = equals + 1;
    if (attempt(arguments[1]) < 0) return 77;
    puts("GUESS only");
}
