/* What soak.c loads and unloads. It is both on top of stacks and in the middle of them. */
void soak_work(void (*compute)(int), int depth);

void soak_work(void (*compute)(int), int depth) {
    compute(depth);
    for (int turn = 0; turn < 50000; turn++)
        __asm__ volatile("" : "+r"(turn));
}
