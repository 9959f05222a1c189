#include "analysis/paths.h"

#include "profile/path.h"

enum { NAMES_SHOWN = 6, LONGEST_NAME = 90 };

static void put_short_name(struct output *output, struct text name) {
    const struct text shown = text_start(name, LONGEST_NAME);
    put_bytes(output, shown.start, shown.length);
    put_string(output, shown.length < name.length ? "..." : "");
}

struct long_label path_label_below(const struct run *tree, uint32_t top, uint32_t node) {
    const struct path path = path_to(TREE_SHAPE(*tree), run_labels(tree), top, node, NAMES_SHOWN);
    struct long_label label;
    struct output text = output_to_string(label.text, sizeof label.text);
    put_path(&text, &path, put_short_name);
    output_string(&text);
    return label;
}

struct long_label path_label(const struct run *tree, uint32_t node) {
    return path_label_below(tree, NONE, node);
}
