/* What tests need of the operating system, with a folder for each system behind it. Paths are UTF-8.
 * On Windows the tests are built with MinGW-w64, whose own <pthread.h> and <unistd.h> they may use. */
#ifndef KILN_TESTS_PLATFORM_H
#define KILN_TESTS_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

extern const bool on_windows;

/* ---- Memory ---- */

/* Zeros that cost nothing until they are touched. With an `address`, they replace the pages there. NULL on failure. */
void *pages_map(void *address, size_t bytes);
void pages_unmap(void *pages, size_t bytes);
bool pages_protect(void *pages, size_t bytes, bool readable); /* takes away writing, or all access */

/* Makes allocations fail once the process has grown by `more_bytes`. False if the system can't. */
bool limit_memory(uint64_t more_bytes);

/* ---- Files ---- */

FILE *open_file(const char *path, const char *mode);
bool make_folder(const char *path);
bool enter_folder(const char *path);
bool make_temporary_folder(char *path, size_t room);
bool remove_tree(const char *path);
bool set_file_time(const char *path, int64_t seconds_since_1970);
bool let_everyone_write(const char *path, bool allowed);

/* The paths that match, in order. Only the pattern's last part may hold wildcards. */
struct file_list {
  char **paths;
  size_t count;
};
struct file_list list_files(const char *pattern);
void file_list_free(struct file_list *list);

/* ---- The process ---- */

void set_variable(const char *name, const char *value); /* NULL removes it */
void set_default_variable(const char *name, const char *value);
void end_process_after(unsigned seconds);
void call_in_forked_child(void (*function)(void));

/* Loads the library. NULL if it or the symbol is missing. */
void *symbol_in_library(const char *library, const char *symbol);
bool has_loaded_library(const char *part_of_name);

/* Starts this program again as `PROGRAM --role ROLE`, with `settings` ("NAME=value", ending with NULL) added to its
 * environment, where an earlier one wins. It prints to `output`, or else where this process does. 0 on failure. */
intptr_t child_start(const char *role, const char *const *settings, FILE *output);
int child_wait(intptr_t child); /* its exit status, or 128 plus the signal */

/* ---- Threads ---- */

struct thread_facts {
  char name[32];
  bool is_running;
  int cpus; /* how many processors it may run on */
};
enum { MAX_THREADS_LISTED = 256 };
size_t list_threads(struct thread_facts out[MAX_THREADS_LISTED]);

/* Binds the calling thread to the processor that it is on, or undoes that. Gives how many it could use before. */
int bind_to_one_cpu(bool bound);

#endif
