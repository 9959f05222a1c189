/* The names of C++ functions, from the way the Itanium ABI encodes them for the linker. Uses neither malloc
 * nor stdio, unlike the C++ library's own decoder. */
#pragma once

#include "base/output.h"

/* Writes "mesh::Grid::sweep", with neither parameters nor a template's arguments. Gives false, and writes
 * nothing, for a name that is not of C++ or whose encoding is not understood here. */
bool put_cxx_name(struct output *output, struct text encoded);
