/* KILN_CHECK: each launch runs by itself, so that what goes wrong can be blamed on it. */
#ifndef KILN_CORE_CHECK_CHECK_H
#define KILN_CORE_CHECK_CHECK_H

#include "core/device/context.h"

/* Sets `context->check_timeline` if the variable asks for checks. */
kiln_status check_open(struct context *context);
void check_close(struct context *context);

/* Queues the launch through `queue`, and waits for it. A finding is printed as well as returned. */
kiln_status check_launch(struct timeline *timeline, const struct command *command,
                         kiln_status (*queue)(struct timeline *timeline, const struct command *command));

/* These run on the checks' own stream, and wait. */
kiln_status check_run(struct context *context, const struct command *command);
kiln_status check_move(struct context *context, struct place device, void *host, size_t bytes, bool to_device);

/* Prints lines that may hold users' text. */
void check_print(const char *line);

#endif
