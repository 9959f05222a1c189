/* The GCC and Clang extensions that the project uses, each under one name. */
#pragma once

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* Lays the code out for this case, but still treats the other one as hot. */
#if defined(__clang__) || __GNUC__ >= 9
#define RATHER_LIKELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.6)
#else
#define RATHER_LIKELY(condition) (condition)
#endif
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define EXPORTED __attribute__((visibility("default")))
#define ALIAS_OF(function) __attribute__((alias(#function)))
/* Lets other files reach a variable of the shared library without going through the GOT. */
#define INTERNAL __attribute__((visibility("hidden")))
/* Initial-exec costs one load and never calls malloc, so it is safe in a signal handler. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* What a comparison for qsort gives. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* For fields that one thread writes and a snapshot reads: plain moves, but never torn or a data race. */
#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define STORE(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELAXED)
#define ADD(field, amount) STORE(field, LOAD(field) + (amount))
/* ADD for a 64-bit field on the fast path. Compilers make three instructions of ADD, where x86 needs one. */
#if defined(__x86_64__) && !defined(PHASE_THREAD_SANITIZER)
#define QUICK_ADD(field, amount) \
    __asm__ volatile("addq %1, %0" : "+m"(field) : "er"((__typeof__(field))(amount)))
#define QUICK_SUBTRACT(field, amount) \
    __asm__ volatile("subq %1, %0" : "+m"(field) : "er"((__typeof__(field))(amount)))
#else
#define QUICK_ADD(field, amount) ADD(field, amount)
#define QUICK_SUBTRACT(field, amount) ADD(field, -(amount))
#endif
/* Whoever acquires a published value also sees everything written before it. */
#define PUBLISH(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELEASE)
#define ACQUIRE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
/* For counters with many writers. Gives the value before the addition. */
#define SHARED_ADD(field, amount) __atomic_fetch_add(&(field), (amount), __ATOMIC_RELAXED)
