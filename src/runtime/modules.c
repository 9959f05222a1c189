#include "runtime/modules.h"

#include "base/elf_notes.h"
#include "base/files.h"
#include "base/shelf.h"
#include "runtime/exclusive.h"
#include "runtime/feature.h"

#include <fcntl.h>
#include <unistd.h>

enum { MAX_MODULES = 4096, PATIENCE_MS = 1000 };

/* One executable mapping. */
struct loaded {
    uint64_t start;
    uint64_t end;
    uint64_t bias; /* run-time address less link-time address */
    const struct name *path;
    struct elf_identity identity;
};

struct search {
    uint64_t address;
    uint64_t image;      /* where the latest file seen begins: its ELF header */
    uint64_t image_path; /* a hash of that file's name */
};

static struct shelf modules;
static struct arena storage;
static struct exclusive scanning;

static struct place find(uintptr_t address) {
    for (uint32_t i = shelf_count(&modules); i-- > 0;) {
        const struct loaded *module = shelf_at(&modules, i, sizeof *module);
        if (address >= module->start && address < module->end)
            return (struct place){address - module->bias, i};
    }
    return NO_PLACE;
}

/* The image in memory is the one that runs; the file may have been rebuilt since. */
static bool identify(const char *path, uint64_t image, struct elf_identity *identity) {
    const struct {
        const char *file;
        uint64_t position;
    } sources[] = {{"/proc/self/mem", image}, {path, 0}};
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(sources) && !is_known; i++) {
        const int descriptor = open(sources[i].file, O_RDONLY | O_CLOEXEC);
        if (descriptor >= 0) {
            is_known = elf_identify(descriptor, sources[i].position, identity);
            close(descriptor);
        }
    }
    return is_known;
}

static void add(uint64_t start, uint64_t end, uint64_t image, struct text path) {
    static const char deleted[] = " (deleted)";
    if (path.length > strlen(deleted) &&
        text_is((struct text){path.start + path.length - strlen(deleted), strlen(deleted)}, deleted))
        path.length -= strlen(deleted);
    struct loaded *module = shelf_prepare(&modules, sizeof *module);
    const struct name *name = name_new(&storage, path.start, path.length, 0);
    if (!module || !name)
        return;
    *module = (struct loaded){.start = start, .end = end, .path = name};
    identify(name->text, image, &module->identity);
    module->bias = image - module->identity.first_address;
    shelf_commit(&modules);
}

/* A line is "start-end permissions offset device inode path". */
static bool visit_mapping(struct text line, void *context) {
    struct search *search = context;
    uint64_t start, end, offset;
    if (!text_to_number(text_split(&line, "-"), 16, &start) ||
        !text_to_number(text_split(&line, " "), 16, &end))
        return true;
    text_split(&line, " ");
    if (!text_to_number(text_split(&line, " "), 16, &offset))
        return true;
    text_split(&line, " ");
    text_split(&line, " ");
    const struct text path = text_trim(line, " ");
    const uint64_t path_hash = hash_bytes(path.start, path.length);
    /* A small file's later segments can have offset 0 as well. */
    if (offset == 0 && path_hash != search->image_path) {
        search->image = start;
        search->image_path = path_hash;
    }
    if (search->address >= start && search->address < end && path.length > 0 &&
        path_hash == search->image_path)
        add(start, end, search->image, path);
    return search->address >= end;
}

struct place modules_locate(uintptr_t address) {
    struct place place = find(address);
    if (place.module != NONE || shelf_count(&modules) >= MAX_MODULES)
        return place;
    struct exclusive_hold hold;
    if (!exclusive_begin(&scanning, &hold, PATIENCE_MS))
        return place;
    if (find(address).module == NONE)
        file_each_line("/proc/self/maps", visit_mapping, &(struct search){.address = address});
    exclusive_end(&scanning, &hold);
    return find(address);
}

bool modules_add_to(struct profile *profile) {
    for (uint32_t i = 0; i < shelf_count(&modules); i++) {
        const struct loaded *loaded = shelf_at(&modules, i, sizeof *loaded);
        const struct text build_id = text_of(loaded->identity.build_id);
        struct module module = {profile_add_name(profile, name_text(loaded->path)), NONE};
        if (build_id.length > 0)
            module.build_id = profile_add_name(profile, build_id);
        if (module.path == NONE || !VEC_PUSH(profile->modules, module))
            return false;
    }
    return true;
}

static void release_scanning(void) {
    scanning = (struct exclusive){0};
}

static const struct feature modules_feature = {.after_fork = release_scanning};
REGISTER(feature, modules_feature);
