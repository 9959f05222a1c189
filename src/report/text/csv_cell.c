#include "report/text/csv_cell.h"

#include "report/text/spelling.h"

static const spelling in_cell = {['"'] = "\"\"", ['\n'] = "\n", ['\r'] = "\r", ['\t'] = "\t"};

/* The apostrophe keeps a spreadsheet from running the cell as a formula. */
void open_text_cell(struct output *output, struct text start) {
    static const char formula_starts[] = {'=', '+', '-', '@', '\t', '\r', '\n'};
    start = text_trim(start, " ");
    const bool is_formula = start.length > 0 && memchr(formula_starts, start.start[0], sizeof formula_starts);
    put_string(output, is_formula ? ",\"'" : ",\"");
}

void put_in_cell(struct output *output, struct text text, size_t most) {
    put_spelled(output, text, in_cell, most);
}

void put_text_cell(struct output *output, struct text text) {
    open_text_cell(output, text);
    put_in_cell(output, text, SIZE_MAX);
    put_char(output, '"');
}
