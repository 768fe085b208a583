/* The child sends a header and then its reply or its message. The parent goes by what arrives, since a host
 * that ignores SIGCHLD or reaps every child leaves it no exit status. */
#include "formats/isolation.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/sizes.h"
#include "formats/hdf5_image.h"

typedef struct {
    uint64_t status, size;
} reply_header;

/* The host's handlers must not run in the child: the signals that end it do just that, and others wait. */
static void shed_signal_handlers(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, SIGPIPE};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < TPK_COUNT(fatal); i++) {
        signal(fatal[i], SIG_DFL);
        sigdelset(&blocked, fatal[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

/* The C library prints as it aborts over a damaged heap. */
static void silence_output(void) {
    const int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
}

/* The address space inherited, which under a sanitizer is terabytes. 0 if /proc does not say. */
static uint64_t mapped_bytes(void) {
    char pages[32] = "";
    const int descriptor = open("/proc/self/statm", O_RDONLY);
    if (descriptor < 0)
        return 0;
    const ssize_t got = read(descriptor, pages, sizeof pages - 1);
    close(descriptor);
    return got > 0 ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

static void lower_limit(unsigned resource, uint64_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0) {
        limit.rlim_max = limit.rlim_cur = most < limit.rlim_cur ? most : limit.rlim_cur;
        setrlimit(resource, &limit);
    }
}

static void apply_limits(read_limits limits) {
    const uint64_t mapped = mapped_bytes();
    if (mapped > 0 && limits.memory_bytes < UINT64_MAX - mapped)
        lower_limit(RLIMIT_AS, mapped + limits.memory_bytes);
    /* The parent's clock runs out first. This ends a child whose parent has died. */
    lower_limit(RLIMIT_CPU, (uint64_t)fmin(limits.seconds, 1e9) + 2);
    lower_limit(RLIMIT_CORE, 0);
}

static void send_all(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t sent = write(descriptor, (const char *)bytes + done, size - done);
        if (sent < 0 && errno != EINTR)
            return;
        done += sent > 0 ? (size_t)sent : 0;
    }
}

static _Noreturn void run_child(isolated_work work, const void *context, read_limits limits, int output) {
    shed_signal_handlers();
    if (output <= STDERR_FILENO)
        output = fcntl(output, F_DUPFD, STDERR_FILENO + 1);
    silence_output();
    apply_limits(limits);
    byte_block reply = {0};
    const tpk_status status = work(context, &reply);
    const reply_header header = {status, status == TPK_OK ? reply.size : strlen(tpk_last_error())};
    send_all(output, &header, sizeof header);
    send_all(output, status == TPK_OK ? (const void *)reply.bytes : tpk_last_error(), header.size);
    _exit(0); /* exit would flush the host's buffers and run its exit functions. */
}

typedef struct {
    pid_t id;
    int input;
    read_limits limits;
    double deadline;
    bool ended_early;
} child_process;

static tpk_status receive(child_process *child, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const double left = child->deadline - monotonic_seconds();
        if (left <= 0)
            return TPK_FAIL(TPK_ERROR_FORMAT,
                            "parsing it passed the time limit of %g seconds; it may be damaged",
                            child->limits.seconds);
        if (poll(&(struct pollfd){child->input, POLLIN, 0}, 1, (int)ceil(1000 * fmin(left, 60))) <= 0)
            continue;
        const ssize_t got = read(child->input, (char *)bytes + done, size - done);
        child->ended_early = got == 0;
        if (got == 0 || (got < 0 && errno != EINTR))
            return TPK_FAIL(TPK_ERROR_FORMAT, "the process that parsed it crashed; it is probably damaged");
        done += got > 0 ? (size_t)got : 0;
    }
    return TPK_OK;
}

static tpk_status over_memory_limit(const child_process *child) {
    return TPK_FAIL(TPK_ERROR_MEMORY, "parsing it passed the memory limit of %" PRIu64 " bytes",
                    child->limits.memory_bytes);
}

static tpk_status receive_reply(child_process *child, arena *memory, byte_block *reply) {
    reply_header header = {0};
    TPK_TRY(receive(child, &header, sizeof header));
    if (header.status > TPK_ERROR_INTERNAL || (header.status != TPK_OK && header.size >= MESSAGE_BYTES))
        return TPK_FAIL(TPK_ERROR_FORMAT, "the process that parsed it sent back nonsense");
    if (header.status == TPK_OK && (header.size > child->limits.memory_bytes || header.size > PTRDIFF_MAX))
        return over_memory_limit(child);
    *reply = (byte_block){tpk_arena_allocate(memory, header.size + 1, 1), header.size};
    if (!reply->bytes)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(receive(child, reply->bytes, reply->size));
    if (header.status == TPK_ERROR_MEMORY)
        return over_memory_limit(child);
    return header.status == TPK_OK ? TPK_OK : TPK_FAIL(header.status, "%s", (const char *)reply->bytes);
}

/* Returns the signal that ended the child; 0 if none did, or it is not known. */
static int reap(const child_process *child) {
    int ending = 0;
    pid_t ended = waitpid(child->id, &ending, WNOHANG);
    if (ended == 0) { /* Still our child, so the id cannot have passed to another process. */
        kill(child->id, SIGKILL);
        do
            ended = waitpid(child->id, &ending, 0);
        while (ended < 0 && errno == EINTR);
    }
    return ended > 0 && WIFSIGNALED(ending) && WTERMSIG(ending) != SIGKILL ? WTERMSIG(ending) : 0;
}

/* With the lock held no thread of ours is inside libhdf5, or forks a child that would keep this pipe open. */
static tpk_status start_child(isolated_work work, const void *context, child_process *child) {
    int ends[2];
    tpk_hdf5_lock();
    const bool has_pipe = pipe2(ends, O_CLOEXEC) == 0;
    child->id = has_pipe ? fork() : -1;
    const int cause = errno;
    if (has_pipe)
        close(ends[child->id == 0 ? 0 : 1]);
    tpk_hdf5_unlock();
    if (child->id == 0)
        run_child(work, context, child->limits, ends[1]);
    if (child->id < 0) {
        if (has_pipe)
            close(ends[0]);
        return TPK_FAIL(TPK_ERROR_IO, "cannot start a process to parse it: %s", strerror(cause));
    }
    child->input = ends[0];
    child->deadline = monotonic_seconds() + child->limits.seconds;
    return TPK_OK;
}

tpk_status tpk_run_isolated(isolated_work work, const void *context, read_limits limits, arena *memory,
                            byte_block *reply) {
    child_process child = {.limits = limits};
    TPK_TRY(start_child(work, context, &child));
    const tpk_status status = receive_reply(&child, memory, reply);
    const int signal_number = reap(&child);
    close(child.input);
    if (child.ended_early && signal_number != 0)
        tpk_set_error("%s (signal %d)", tpk_last_error(), signal_number);
    return status;
}
