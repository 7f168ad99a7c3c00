/* KILN_CHECK's list of what was never destroyed. */
#ifndef KILN_CORE_CHECK_LEAKS_H
#define KILN_CORE_CHECK_LEAKS_H

#include "core/device/context.h"

/* When the program ends: each context that is still open, with all that it holds. */
void leaks_report_at_end(void);

/* For a context that is being destroyed. Leaving things to that is no fault, so only labelled buffers are listed. */
void leaks_report_labelled(struct context *context);

#endif
