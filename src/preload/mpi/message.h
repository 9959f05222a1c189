/* How much data a call has moved. */
#pragma once

#include "preload/mpi/library.h"

/* Stands for a size that the arguments do not tell. */
#define UNKNOWN_SIZE (UINT64_C(1) << 62)

/* Only for a call that has succeeded, so that every argument which it needed is valid. No other is read. */
struct probe_message message_of(const struct mpi_library *library, const struct call *call);
