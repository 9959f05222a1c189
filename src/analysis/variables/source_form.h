/* How a file was compiled: in fixed or free form, and up to which column. */
#pragma once

#include "analysis/code/source_text.h"
#include "instrument/scan/source.h"

/* Goes by the text, since compilers have options for both and an included file may have any suffix. */
void recognise_source_form(struct dialect *dialect, const char *path, const struct source_text *text);
