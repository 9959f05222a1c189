#include "runtime/process/modules.h"

#include "base/constants.h"
#include "base/elf/notes.h"
#include "base/files.h"
#include "base/lock.h"
#include "base/shelf.h"
#include "base/unwind/image.h"
#include "runtime/core/feature.h"
#include "runtime/core/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MAX_MODULES = 4096, PATIENCE_MS = 1000 };

/* One executable mapping. */
struct loaded {
    uint64_t start;
    uint64_t end;
    uint64_t bias;  /* run-time address less link-time address */
    uint64_t link;  /* see link_of */
    uint64_t image; /* the address of its ELF header */
    bool is_program;
    bool is_permanent;
    bool has_tables; /* they are looked for when first needed */
    struct unwind_tables tables;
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
static struct signal_lock scanning;

static struct loaded *module_at(uint32_t index) {
    return shelf_at(&modules, index, sizeof(struct loaded));
}

/* A hash of the name of the file that is mapped at exactly this range now, or 0. */
static uint64_t link_of(uint64_t start, uint64_t end) {
    char path[64], target[1024];
    struct output text = output_to_string(path, sizeof path);
    put_format(&text, "/proc/self/map_files/%lx-%lx", start, end);
    const int saved_errno = errno;
    const ssize_t length = readlink(output_string(&text), target, sizeof target);
    errno = saved_errno;
    return length > 0 ? hash_bytes(target, (size_t)length) : 0;
}

static bool is_still_loaded(uint32_t index) {
    const struct loaded *module = module_at(index);
    return module->is_permanent || link_of(module->start, module->end) == module->link;
}

static struct place find(uintptr_t address) {
    for (uint32_t i = shelf_count(&modules); i-- > 0;) {
        const struct loaded *module = module_at(i);
        if (address >= module->start && address < module->end && is_still_loaded(i))
            return (struct place){address - module->bias, i};
    }
    return NO_PLACE;
}

static bool identify_at(const char *file, uint64_t position, struct elf_identity *identity) {
    const int descriptor = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    const bool is_known = elf_identify(descriptor, position, identity);
    close(descriptor);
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
    *module = (struct loaded){
        .start = start, .end = end, .link = link_of(start, end), .image = image, .path = name};
    module->is_program = getauxval(AT_ENTRY) - start < end - start;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    module->is_permanent = module->is_program || constants_hold((struct text){(const char *)image, 1});
    /* The image in memory is the one that runs; the file may have been rebuilt since. */
    if (!identify_at("/proc/self/mem", image, &module->identity))
        identify_at(name->text, 0, &module->identity);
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
    const struct text permissions = text_split(&line, " ");
    if (!text_to_number(text_split(&line, " "), 16, &offset) || permissions.length != 4 ||
        permissions.start[3] == 's')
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
    if (search->address >= start && search->address < end && permissions.start[2] == 'x') {
        if (path.length > 0 && path_hash == search->image_path)
            add(start, end, search->image, path);
        else
            add(start, end, start, text_of("[generated code]"));
    }
    return search->address >= end;
}

struct place modules_locate(uintptr_t address) {
    struct place place = find(address);
    if (place.module != NONE || shelf_count(&modules) >= MAX_MODULES)
        return place;
    struct signal_hold hold;
    if (!signal_lock(&scanning, &hold, PATIENCE_MS))
        return place;
    static char lines[2 * PATH_MAX]; /* a sampled thread may have a tiny stack */
    if (find(address).module == NONE)
        file_each_line_with("/proc/self/maps", lines, sizeof lines, visit_mapping,
                            &(struct search){.address = address});
    signal_unlock(&scanning, &hold);
    return find(address);
}

static bool find_tables(struct loaded *module) {
    static struct memory memory; /* a sampled thread may have a tiny stack */
    struct signal_hold hold;
    if (!signal_lock(&scanning, &hold, PATIENCE_MS))
        return false;
    const struct loaded_image image = {module->image, module->bias, module->is_permanent,
                                       module->is_program ? "/proc/self/exe" : module->path->text};
    if (!module->has_tables)
        image_find_tables(&image, &memory, &module->tables);
    PUBLISH(module->has_tables, true);
    signal_unlock(&scanning, &hold);
    return true;
}

static bool find_code_file(uint64_t address, struct code_file *file) {
    const uint32_t index = modules_locate(address).module;
    if (index == NONE)
        return false;
    struct loaded *module = module_at(index);
    *file = (struct code_file){index, module->bias, module->is_permanent, &module->tables};
    return ACQUIRE(module->has_tables) || find_tables(module);
}

struct unwinder *modules_unwinder(void) {
    static struct unwinder *unwinder;
    if (!ACQUIRE(unwinder))
        PUBLISH(unwinder, unwinder_new((struct code_finder){find_code_file, is_still_loaded}));
    return ACQUIRE(unwinder);
}

uint32_t modules_program(void) {
    return modules_locate(getauxval(AT_ENTRY)).module;
}

const char *modules_path(uint32_t module) {
    return module_at(module)->path->text;
}

void modules_load_symbols(uint32_t module, struct elf_symbols *symbols) {
    const struct loaded *loaded = module_at(module);
    const char *const files[] = {loaded->path->text, "/proc/self/exe"};
    *symbols = (struct elf_symbols){0};
    for (size_t i = 0; i < COUNT_OF(files) && !symbols->file; i++) {
        struct elf_identity identity;
        if (identify_at(files[i], 0, &identity) && strcmp(identity.build_id, loaded->identity.build_id) == 0)
            elf_symbols_load(symbols, files[i]);
    }
}

static bool add_modules(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    for (uint32_t i = 0; i < shelf_count(&modules); i++) {
        const struct loaded *loaded = module_at(i);
        const struct text build_id = text_of(loaded->identity.build_id);
        struct module module = {profile_add_name(profile, name_text(loaded->path)), NONE};
        if (build_id.length > 0)
            module.build_id = profile_add_name(profile, build_id);
        if (module.path == NONE || !VEC_PUSH(profile->modules, module))
            return false;
    }
    return true;
}

const struct feature modules_feature = {.snapshot = add_modules};
