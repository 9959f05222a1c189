/* TAU_SELECT_FILE: regions that its lists bar are never measured. */
#ifndef RUNTIME_SELECT_FILE_H
#define RUNTIME_SELECT_FILE_H

#include "base/compiler.h"
#include "base/select.h"

/* Fixed once the library has started. It admits everything if there is no such file. */
extern INTERNAL struct selection runtime_selection;

#endif
