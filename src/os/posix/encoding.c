#include "os/encoding.h"

#include <iconv.h>

#include "base/error.h"

kiln_status encoding_to_utf8(const char *encoding, const void *bytes, size_t length, struct text *out) {
  size_t room = 4 * length; /* no character takes more */
  char *from = (char *)bytes, *to = text_extend(out, room);
  if (!to) return text_status(out);
  iconv_t converter = iconv_open("UTF-8//IGNORE", encoding);
  bool is_known = converter != (iconv_t)-1;
  if (is_known) {
    iconv(converter, &from, &length, &to, &room);
    iconv_close(converter);
  }
  text_truncate(out, out->length - room);
  return is_known ? KILN_OK
                  : FAIL(KILN_ERROR_UNSUPPORTED, "this system's iconv can't read %s; save the file as UTF-8", encoding);
}
