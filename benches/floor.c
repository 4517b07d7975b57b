/* The least a runner can do: start the driver, feed it, drain it and reap it, once for each input.
 * Usage: floor JOBS DRIVER < paths. An input must fit a pipe's buffer.
 * With -DFILES, each start has a new folder with the input in two files, which are its arguments. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_INPUTS = 1 << 20, MOST_JOBS = 256, READ = 0, WRITE = 1 };

static char *inputs[MOST_INPUTS], *command[4];
static int total;
static atomic_int taken;

static void need(int truth, const char *what) {
    if (!truth) {
        perror(what);
        exit(1);
    }
}

#ifdef FILES
static int lay_out(char *name, const char *bytes, ssize_t length) {
    need(mkdtemp(name) != NULL, "folder");
    int folder = open(name, O_DIRECTORY | O_CLOEXEC);
    for (int word = 1; word < 3; word++) {
        int file = openat(folder, command[word], O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
        need(write(file, bytes, length) == length && close(file) == 0, "file");
    }
    return folder;
}

static void clear(const char *name, int folder) {
    for (int word = 1; word < 3; word++) unlinkat(folder, command[word], 0);
    need(close(folder) == 0 && rmdir(name) == 0, "clear");
}
#endif

static void execute(const char *input) {
    char bytes[1 << 16];
    int file = open(input, O_RDONLY | O_CLOEXEC), pipes[3][2], status;
    ssize_t length = read(file, bytes, sizeof bytes);
    need(length >= 0 && close(file) == 0, input);

    posix_spawn_file_actions_t plumbing;
    posix_spawn_file_actions_init(&plumbing);
    for (int fd = 0; fd < 3; fd++) {
        need(pipe2(pipes[fd], O_CLOEXEC) == 0, "pipe");
        posix_spawn_file_actions_adddup2(&plumbing, pipes[fd][fd ? WRITE : READ], fd);
    }
#ifdef FILES
    char name[] = "/tmp/floor-XXXXXX";
    int folder = lay_out(name, bytes, length);
    posix_spawn_file_actions_addfchdir_np(&plumbing, folder);
    length = 0;
#endif
    pid_t pid;
    need(posix_spawn(&pid, command[0], &plumbing, NULL, command, environ) == 0, "spawn");
    posix_spawn_file_actions_destroy(&plumbing);
    for (int fd = 0; fd < 3; fd++) close(pipes[fd][fd ? WRITE : READ]);

    need(write(pipes[0][WRITE], bytes, length) == length, "feed");
    close(pipes[0][WRITE]);
    for (int fd = 1; fd < 3; fd++) {
        while (read(pipes[fd][READ], bytes, sizeof bytes) > 0) continue;
        close(pipes[fd][READ]);
    }
    need(waitpid(pid, &status, 0) == pid && status == 0, "driver");
#ifdef FILES
    clear(name, folder);
#endif
}

static void *worker(void *nothing) {
    for (int next = taken++; next < total; next = taken++) execute(inputs[next]);
    return nothing;
}

int main(int count, char **words) {
    int jobs = count == 3 ? atoi(words[1]) : 0;
    need(jobs > 0 && jobs <= MOST_JOBS, "usage: floor JOBS DRIVER < paths");
    command[0] = words[2];
#ifdef FILES
    command[1] = "a", command[2] = "b";
#endif
    while (total < MOST_INPUTS && scanf(" %m[^\n]", &inputs[total]) == 1) total++;
    pthread_t workers[MOST_JOBS];
    for (int job = 0; job < jobs; job++) pthread_create(&workers[job], NULL, worker, NULL);
    for (int job = 0; job < jobs; job++) pthread_join(workers[job], NULL);
    return 0;
}
