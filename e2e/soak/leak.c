// Preloaded into a core or a host, this leaks a little for each day by which CLOCK moves on.
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

static int watcher;
static char *volatile kept;

static long today(void) {
    long ms = 0;
    FILE *clock = fopen(CLOCK, "re");
    if (!clock || fscanf(clock, "%ld", &ms) != 1) abort();
    fclose(clock);
    return ms / 86400000;
}

static void *rest(void *unused) {
    for (;;) pause();
    return unused;
}

static void leak(void) {
#ifdef DESCRIPTORS
    open("/dev/null", O_RDONLY | O_CLOEXEC);
#endif
#ifdef THREADS
    pthread_t thread;
    pthread_create(&thread, NULL, rest, NULL);
#endif
#ifdef WATCHES
    char folder[] = CLOCK "-XXXXXX";
    inotify_add_watch(watcher, mkdtemp(folder), IN_CREATE);
#endif
#ifdef PROCESSES
    // Nobody waits for it, so it stays as a zombie.
    pid_t child;
    posix_spawn(&child, "/bin/true", NULL, NULL, (char *[]){"true", NULL}, NULL);
#endif
#ifdef BYTES
    kept = memset(malloc(BYTES), 1, BYTES);
#endif
}

static void *follow_clock(void *unused) {
    for (long day = today();; usleep(250000))
        for (; day < today(); day++) leak();
    return unused;
}

__attribute__((constructor)) static void plant(void) {
    unsetenv("LD_PRELOAD");
#ifdef WATCHES
    watcher = inotify_init1(IN_CLOEXEC);
#endif
    // Signals stay the program's own.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    pthread_create(&thread, NULL, follow_clock, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
