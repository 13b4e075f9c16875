/* A native program for valgrind to watch: a histogram with a hot part and a cold part, so that the
 * order of replacement matters to a TLB. */
#include <stdint.h>
#include <stdio.h>

static uint32_t counts[1 << 18];

int main(void) {
    uint32_t state = 1;
    for (int i = 0; i < 60000; i++) {
        state = state * 1664525 + 1013904223;
        counts[state >> (i % 3 ? 17 : 14)]++;
    }
    printf("%u\n", counts[state >> 14]);
    return 0;
}
