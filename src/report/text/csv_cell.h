/* Users' text as a cell of a CSV file. Each cell begins with its comma, so none can be the first of a row. */
#pragma once

#include "base/output.h"

void put_text_cell(struct output *output, struct text text);

/* A cell in parts. `start` is what its text will begin with. Close it with a quotation mark. */
void open_text_cell(struct output *output, struct text start);
/* `most` is as for put_spelled. */
void put_in_cell(struct output *output, struct text text, size_t most);
