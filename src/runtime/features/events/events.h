/* Named series of values, summed up for each node. `flags` are of enum event_flag. */
#pragma once

#include "profile/profile.h"
#include "runtime/core/thread.h"

/* For callers between thread_enter and thread_leave. Takes care of the floating-point state. */
void events_add(struct thread *thread, const struct node *node, uint32_t name, uint32_t flags, double value);

/* These are entry points. Creating leaves a filled handle as it is. */
int events_create(uint32_t *handle, struct text name, const void *site);
int events_add_by_handle(const uint32_t *handle, uint32_t flags, double value, const void *site);
int events_add_by_name(struct text name, uint32_t flags, double value, const void *site);
/* The profile shows all of the event's values under the new name. */
int events_rename(const uint32_t *handle, struct text name, const void *site);
int events_switch_context(const uint32_t *handle, bool on, const void *site);

/* Lists the events that have a handle: the id of the name that each is shown as, and NONE after the last. */
uint32_t events_declared(uint32_t index);
