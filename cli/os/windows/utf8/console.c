/* Has the console show this program's output as UTF-8, from before main until the program ends. */
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { BUFFER_BYTES = 1 << 16 };

static UINT earlier_code_page;

/* The code page belongs to the console, which outlives the program. */
static void restore_code_page(void) { SetConsoleOutputCP(earlier_code_page); }

static void at_exit(void) {
  fflush(stdout);
  fflush(stderr);
  restore_code_page();
}

static BOOL WINAPI at_interrupt(DWORD event) {
  (void)event;
  restore_code_page();
  return FALSE; /* go on to end the program */
}

/* In text mode the C library may convert what it writes to a console, as if it weren't UTF-8. With no buffer, it would
 * write a character's bytes one at a time. So a program must flush what is to be seen before it ends. */
static bool prepare_if_console(FILE *stream) {
  if (!GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &(DWORD){0})) return false;
  (void)_setmode(_fileno(stream), _O_BINARY);
  setvbuf(stream, NULL, _IOFBF, BUFFER_BYTES);
  return true;
}

__attribute__((constructor)) static void use_utf8(void) {
  bool shows_output = prepare_if_console(stdout), shows_errors = prepare_if_console(stderr);
  if (!shows_output && !shows_errors) return;
  earlier_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  atexit(at_exit);
  SetConsoleCtrlHandler(at_interrupt, TRUE);
}
