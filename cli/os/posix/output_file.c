#include "os/output_file.h"

#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITE_BYTES = 16 << 20 }; /* how much is written between looks at `interrupt` */

struct staged_file {
  char target[PATH_MAX];    /* the path, with links followed */
  char temporary[PATH_MAX]; /* "" unless it exists */
  mode_t mode;
  bool is_special; /* a device or pipe */
};

static const int interrupts[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
static volatile sig_atomic_t interrupt;

static void note_interrupt(int signal_number) { interrupt = signal_number; }

static int cannot_write(const char *path) { return failure("can't write %s: %s", path, strerror(errno)); }

static bool refuse(int error) {
  errno = error;
  return false;
}

/* The functions that return bool leave the cause in errno. */
static bool find_target(const char *path, struct staged_file *staged) {
  struct stat status;
  if (stat(path, &status) == 0) {
    if (S_ISDIR(status.st_mode)) return refuse(EISDIR);
    staged->mode = status.st_mode & 0777;
    staged->is_special = !S_ISREG(status.st_mode);
    return access(path, W_OK) == 0 && (staged->is_special || realpath(path, staged->target));
  }
  if (errno != ENOENT || !*path) return false;
  mode_t mask = umask(0);
  umask(mask);
  staged->mode = 0666 & ~mask;
  return snprintf(staged->target, PATH_MAX, "%s", path) < PATH_MAX || refuse(ENAMETOOLONG);
}

static bool name_beside(const char *target, const char *name, char out[PATH_MAX]) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s", target);
  return snprintf(out, PATH_MAX, "%s/%s", dirname(folder), name) < PATH_MAX || refuse(ENAMETOOLONG);
}

static int create_temporary(struct staged_file *staged) {
  int descriptor = name_beside(staged->target, ".kiln-XXXXXX", staged->temporary) ? mkstemp(staged->temporary) : -1;
  if (descriptor < 0) staged->temporary[0] = '\0';
  else (void)fchmod(descriptor, staged->mode); /* some file systems have no permissions */
  return descriptor;
}

static bool write_all(int descriptor, const char *data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    if (interrupt) return refuse(EINTR);
    ssize_t written = write(descriptor, data + done, bytes - done < WRITE_BYTES ? bytes - done : WRITE_BYTES);
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) done += written;
  }
  return true;
}

static bool stage(const struct output_file *file, struct staged_file *staged) {
  if (!find_target(file->path, staged)) return false;
  int descriptor = staged->is_special ? open(file->path, O_WRONLY) : create_temporary(staged);
  if (descriptor < 0) return false;
  bool written = write_all(descriptor, file->header, file->header_bytes) &&
                 write_all(descriptor, file->data, file->bytes) && (staged->is_special || fsync(descriptor) == 0);
  int error = errno;
  return close(descriptor) == 0 && (written || refuse(error));
}

static int stage_and_rename(const struct output_file *files, struct staged_file *staged, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!stage(&files[i], &staged[i])) return cannot_write(files[i].path);
  for (size_t i = 0; i < count; i++) {
    if (!staged[i].is_special && rename(staged[i].temporary, staged[i].target) != 0) return cannot_write(files[i].path);
    staged[i].temporary[0] = '\0';
  }
  return EXIT_SUCCESS;
}

int write_output_files(const struct output_file *files, size_t count) {
  if (count == 0) return EXIT_SUCCESS;
  struct staged_file *staged = or_exit(calloc(count, sizeof *staged));
  struct sigaction before[COUNT_OF(interrupts)];
  for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
    sigaction(interrupts[i], NULL, &before[i]);
    if (before[i].sa_handler != SIG_IGN)
      sigaction(interrupts[i], &(struct sigaction){.sa_handler = note_interrupt}, NULL);
  }
  signal(SIGXFSZ, SIG_IGN); /* so that passing `ulimit -f` is an error like any other */

  int code = stage_and_rename(files, staged, count);

  for (size_t i = 0; i < count; i++)
    if (staged[i].temporary[0]) unlink(staged[i].temporary);
  free(staged);
  for (size_t i = 0; i < COUNT_OF(interrupts); i++) sigaction(interrupts[i], &before[i], NULL);
  if (interrupt) raise(interrupt);
  return code;
}

int check_output_path(const char *path) {
  struct staged_file staged = {0};
  char folder[PATH_MAX];
  if (!find_target(path, &staged)) return cannot_write(path);
  if (staged.is_special) return EXIT_SUCCESS;
  return name_beside(staged.target, ".", folder) && access(folder, W_OK) == 0 ? EXIT_SUCCESS : cannot_write(path);
}
