#include "os/private_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"

static kiln_status fail_to(const char *verb, const char *path) {
  return FAIL(KILN_ERROR_IO, "can't %s \"%s\": %s", verb, path, strerror(errno));
}

static int descriptor_of(const struct private_folder *folder) { return (int)folder->handle; }

static bool others_can_write(const struct stat *facts) { return facts->st_mode & (S_IWGRP | S_IWOTH); }

static kiln_status create_with_parents(const char *path) {
  char part[PATH_MAX];
  for (size_t length = 1; length < sizeof part && path[length - 1]; length++) {
    if (path[length] && path[length] != '/') continue;
    snprintf(part, length + 1, "%s", path);
    if (access(part, F_OK) != 0 && mkdir(part, S_IRWXU) != 0 && errno != EEXIST) return fail_to("create", part);
  }
  return KILN_OK;
}

static kiln_status check_private(int descriptor, const char *path) {
  struct stat facts;
  if (fstat(descriptor, &facts) != 0) return fail_to("examine", path);
  if (facts.st_uid != geteuid()) return FAIL(KILN_ERROR_IO, "\"%s\" belongs to another user", path);
  if (others_can_write(&facts)) return FAIL(KILN_ERROR_IO, "others can write to \"%s\" (chmod go-w mends that)", path);
  return KILN_OK;
}

kiln_status private_folder_open(const char *path, bool create, struct private_folder *out) {
  const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
  int descriptor = open(path, flags);
  if (descriptor < 0 && errno == ENOENT) {
    if (!create) return FAIL(KILN_ERROR_NOT_FOUND, "\"%s\" doesn't exist", path);
    KILN_TRY(create_with_parents(path));
    descriptor = open(path, flags);
  }
  if (descriptor < 0) return fail_to("open", path);
  *out = (struct private_folder){path, descriptor};
  kiln_status status = check_private(descriptor, path);
  if (status != KILN_OK) private_folder_close(out);
  return status;
}

void private_folder_close(struct private_folder *folder) {
  if (folder->path) close(descriptor_of(folder));
  folder->path = NULL;
}

static kiln_status read_whole(int file, const char *name, uint64_t max_bytes, struct text *out) {
  KILN_TRY(check_private(file, name)); /* it may date from before the folder was private */
  struct stat facts;
  if (fstat(file, &facts) != 0) return fail_to("examine", name);
  if (!S_ISREG(facts.st_mode) || (uint64_t)facts.st_size > max_bytes)
    return FAIL(KILN_ERROR_IO, "\"%s\" is too large, or isn't a plain file", name);
  char *to = text_extend(out, facts.st_size);
  if (!to) return FAIL_NO_MEMORY();
  for (off_t done = 0; done < facts.st_size;) {
    ssize_t got = read(file, to + done, facts.st_size - done);
    if (got > 0) done += got;
    else if (got == 0 || errno != EINTR) return fail_to("read", name);
  }
  futimens(file, NULL);
  return KILN_OK;
}

kiln_status private_folder_read(const struct private_folder *folder, const char *name, uint64_t max_bytes,
                                struct text *out) {
  int file = openat(descriptor_of(folder), name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return fail_to("read", name);
  kiln_status status = read_whole(file, name, max_bytes, out);
  close(file);
  return status;
}

static bool write_whole(int file, const char *bytes, size_t length) {
  struct rlimit limit; /* writing past it would kill the program */
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && length > limit.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  for (size_t done = 0; done < length;) {
    ssize_t written = write(file, bytes + done, length - done);
    if (written > 0) done += (size_t)written;
    else if (written == 0 || errno != EINTR) return false;
  }
  return true;
}

kiln_status private_folder_write(const struct private_folder *folder, const char *name, const void *bytes,
                                 size_t length) {
  /* The time tells apart processes that have the same id in different containers. */
  static _Atomic unsigned serial;
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  char partial[NAME_MAX + 1];
  snprintf(partial, sizeof partial, "%s.%d-%u-%ld" PARTIAL_ENDING, name, (int)getpid(), serial++, now.tv_nsec);

  int file = openat(descriptor_of(folder), partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return fail_to("write to", folder->path);
  bool written = write_whole(file, bytes, length);
  if (close(file) == 0 && written && renameat(descriptor_of(folder), partial, descriptor_of(folder), name) == 0)
    return KILN_OK;
  kiln_status status = fail_to("write to", folder->path);
  unlinkat(descriptor_of(folder), partial, 0);
  return status;
}

kiln_status private_folder_remove(const struct private_folder *folder, const char *name) {
  if (unlinkat(descriptor_of(folder), name, 0) == 0 || errno == ENOENT) return KILN_OK;
  return fail_to("remove a file from", folder->path);
}

static double seconds_of(struct timespec time) { return (double)time.tv_sec + (double)time.tv_nsec * 1e-9; }

kiln_status private_folder_visit(const struct private_folder *folder,
                                 kiln_status (*visit)(const struct folder_file *file, void *user), void *user) {
  int descriptor = openat(descriptor_of(folder), ".", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return fail_to("list", folder->path);
  DIR *listing = fdopendir(descriptor);
  if (!listing) {
    close(descriptor);
    return FAIL_NO_MEMORY();
  }
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  kiln_status status = KILN_OK;
  for (struct dirent *entry; status == KILN_OK && (entry = readdir(listing));) {
    struct stat facts;
    if (fstatat(descriptor, entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(facts.st_mode)) continue;
    struct folder_file file = {entry->d_name, facts.st_size, seconds_of(now) - seconds_of(facts.st_mtim)};
    status = visit(&file, user);
  }
  closedir(listing);
  return status;
}
