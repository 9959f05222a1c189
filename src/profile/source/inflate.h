/* Unpacks zlib's format (RFC 1950 and 1951), in which linkers compress debug information. */
#pragma once

#include "base/text.h"

/* False unless `packed` gives exactly `size` bytes, with the right checksum. */
bool inflate_into(char *bytes, size_t size, struct text packed);
