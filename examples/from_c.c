/* The native C API. */
#include <phase.h>
#include <stdio.h>

int main(void) {
    double total = 0;
    phase_start("Sum");
    for (int32_t i = 1; i <= 1000000; i++)
        total += 1.0 / i;
    phase_stop("Sum");
    printf("%f took %f s\n", total, phase_read("Sum").seconds);
    return 0;
}
