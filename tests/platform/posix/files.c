#include "platform/platform.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *open_file(const char *path, const char *mode) { return fopen(path, mode); }

bool make_folder(const char *path) { return mkdir(path, S_IRWXU) == 0; }

bool enter_folder(const char *path) { return chdir(path) == 0; }

bool make_temporary_folder(char *path, size_t room) {
  snprintf(path, room, "%s/kiln-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  return mkdtemp(path);
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place) {
  (void)facts, (void)kind, (void)place;
  return remove(path);
}

bool remove_tree(const char *path) { return nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS) == 0; }

bool set_file_time(const char *path, int64_t seconds_since_1970) {
  struct timespec then = {.tv_sec = seconds_since_1970};
  return utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0) == 0;
}

bool let_everyone_write(const char *path, bool allowed) { return chmod(path, allowed ? 0777 : 0755) == 0; }

struct file_list list_files(const char *pattern) {
  glob_t found = {0};
  glob(pattern, 0, NULL, &found);
  return (struct file_list){found.gl_pathv, found.gl_pathc};
}

void file_list_free(struct file_list *list) { globfree(&(glob_t){.gl_pathv = list->paths, .gl_pathc = list->count}); }
