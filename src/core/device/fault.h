/* A lost device: the first failure is explained once, and later calls repeat it. */
#ifndef KILN_CORE_DEVICE_FAULT_H
#define KILN_CORE_DEVICE_FAULT_H

#include "core/device/context.h"

/* The last error is DEVICE_LOST. Adds the context's recent launches to it, and marks the device. */
void fault_note(struct context *context);

HOT kiln_status fault_repeat(struct device *device) {
  const char *message = atomic_load(&device->lost);
  return message ? FAIL_NATIVE(KILN_ERROR_DEVICE_LOST, atomic_load(&device->lost_code), "%s", message) : KILN_OK;
}

#endif
