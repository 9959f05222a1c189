/* The file phase.places. An input is its records; it gets the right sum, so that they are read. */
#include "base/checksum.h"
#include "profile/reading.h"
#include "profile/source/store_file.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { LAST_LINE_SIZE = 32 };
    char *bytes = malloc(size + LAST_LINE_SIZE);
    if (size > 0)
        memcpy(bytes, data, size);
    struct read_error error;
    uint32_t sum = CHECKSUM_OF_NOTHING;
    for (struct lines lines = lines_of((struct text){bytes, size}, &error); lines_next(&lines);)
        sum = checksum_add(sum, lines.line.start, lines.line.length);
    const size_t length = size + (size_t)snprintf(bytes + size, LAST_LINE_SIZE, "\nend %u", sum);
    struct store store = {.run_stamp = 1};
    store_parse(&store, (struct text){bytes, length});
    store_free(&store);
    free(bytes);
    return 0;
}
