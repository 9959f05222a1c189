#include "preload/openmp/announcements.h"

#include "preload/openmp/runtimes.h"

#include <string.h>

THREAD_LOCAL struct announcement announcement;

/* NULL if the text has no such field. */
static const char *line_field(const struct kmp_location *location) {
    const char *field = location->text;
    for (int32_t skipped = 0; field && skipped < 3; skipped++)
        if ((field = strchr(field, ';')))
            field++;
    return field;
}

uint32_t line_of_location(const struct kmp_location *location) {
    uint32_t line = 0;
    for (const char *digit = line_field(location); digit && *digit >= '0' && *digit <= '9'; digit++)
        line = 10 * line + (uint32_t)(*digit - '0');
    return line;
}

bool locations_share_routine(const struct kmp_location *location, const struct kmp_location *other) {
    const char *field = line_field(location);
    return field && other->text &&
           strncmp(location->text, other->text, (size_t)(field - location->text)) == 0;
}

/* The stand-ins are in assembly, since __kmpc_fork_call takes any number of arguments and libomp must see the
 * program's return address. Each puts its name's function in a scratch register and goes to `forward`, which
 * calls that and then jumps to what it gave, with all arguments as they came. No argument is in a
 * floating-point register.
 */
#if defined(__x86_64__)
#define STAND_IN_CODE(name)                                                          \
    ".byte 0xf3, 0x0f, 0x1e, 0xfa\n" /* endbr64, which old assemblers do not know */ \
    "lea announce" #name "(%rip), %r11\n"                                            \
    "jmp forward\n"
#define SAVE(register) "push %" #register "\n.cfi_adjust_cfa_offset 8\n"
#define RESTORE(register) "pop %" #register "\n.cfi_adjust_cfa_offset -8\n"
/* clang-format off */
#define FORWARD_CODE \
    SAVE(rdi) SAVE(rsi) SAVE(rdx) SAVE(rcx) SAVE(r8) SAVE(r9) SAVE(rax) \
    "mov 56(%rsp), %rsi\n" \
    "call *%r11\n" \
    "mov %rax, %r11\n" \
    RESTORE(rax) RESTORE(r9) RESTORE(r8) RESTORE(rcx) RESTORE(rdx) RESTORE(rsi) RESTORE(rdi) \
    "jmp *%r11\n"
/* clang-format on */
#elif defined(__aarch64__)
#define STAND_IN_CODE(name)                   \
    "hint 34\n" /* bti c */                   \
    "adrp x16, announce" #name "\n"           \
    "add x16, x16, :lo12:announce" #name "\n" \
    "b forward\n"
#define FORWARD_CODE                                                                           \
    "stp x29, x30, [sp, -80]!\n"                                                               \
    ".cfi_adjust_cfa_offset 80\n.cfi_rel_offset x29, 0\n.cfi_rel_offset x30, 8\n"              \
    "stp x0, x1, [sp, 16]\nstp x2, x3, [sp, 32]\nstp x4, x5, [sp, 48]\nstp x6, x7, [sp, 64]\n" \
    "mov x1, x30\n"                                                                            \
    "blr x16\n"                                                                                \
    "mov x16, x0\n"                                                                            \
    "ldp x0, x1, [sp, 16]\nldp x2, x3, [sp, 32]\nldp x4, x5, [sp, 48]\nldp x6, x7, [sp, 64]\n" \
    "ldp x29, x30, [sp], 80\n"                                                                 \
    ".cfi_adjust_cfa_offset -80\n.cfi_restore x29\n.cfi_restore x30\n"                         \
    "br x16\n"
#endif

#if defined(FORWARD_CODE)
#define ASSEMBLE(name, code)                                                                                \
    __asm__(".pushsection .text\n.p2align 4\n.type " #name ", %function\n" #name ":\n.cfi_startproc\n" code \
            ".cfi_endproc\n.size " #name ", . - " #name "\n.popsection");

/* The location lies in the calling file even after a tail call. */
#define STAND_IN(name)                                                                             \
    static __attribute__((used))                                                                   \
    any_function announce##name(const struct kmp_location *location, const void *return_address) { \
        announcement = (struct announcement){location, return_address};                            \
        return runtime_function(INDEX_OF_##name, location ? location : return_address);            \
    }                                                                                              \
    __asm__(".globl " #name);                                                                      \
    ASSEMBLE(name, STAND_IN_CODE(name))

ASSEMBLE(forward, FORWARD_CODE)
ANNOUNCED_FUNCTIONS(STAND_IN)
#endif
