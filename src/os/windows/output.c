#include "os/output.h"

#include <stdarg.h>

#include "os/windows/win32.h"

/* A console takes UTF-16, whatever its code page, and a program with only a window may have a debugger to tell. */
void output_stderr(const char *format, ...) {
  CLEANUP(text_free) struct text text = {0};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&text, format, arguments);
  va_end(arguments);

  size_t length;
  CLEANUP(wide_free) wchar_t *wide = wide_from(text.data, text.length, CP_UTF8, 0, &length);
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  if (wide && WriteConsoleW(errors, wide, (DWORD)length, &(DWORD){0}, NULL)) return;
  if (!handle_write(errors, text.data, text.length) && wide) OutputDebugStringW(wide);
}

static bool move_to(struct sink sink, uint64_t offset) {
  return SetFilePointerEx((HANDLE)sink.handle, (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN);
}

const char *sink_open(const char *path, struct sink *out) {
  HANDLE file = handle_open(path, GENERIC_WRITE, CREATE_ALWAYS);
  if (!file) return last_error_words();
  *out = (struct sink){.handle = (intptr_t)file, .is_file = GetFileType(file) == FILE_TYPE_DISK};
  return NULL;
}

const char *sink_write(struct sink sink, uint64_t offset, const char *bytes, size_t length) {
  if (sink.is_file && !move_to(sink, offset)) return last_error_words();
  return handle_write((HANDLE)sink.handle, bytes, length) ? NULL : last_error_words();
}

const char *sink_truncate(struct sink sink, uint64_t bytes) {
  return move_to(sink, bytes) && SetEndOfFile((HANDLE)sink.handle) ? NULL : last_error_words();
}

const char *sink_close(struct sink sink) { return CloseHandle((HANDLE)sink.handle) ? NULL : last_error_words(); }
