/* tests/runtime/gc/seeds.h: one run of each seeded program, for the quick tests and the long ones.
 */
#pragma once

#define PROGRAM(name) "build/tests/runtime/gc/" name ".exe"

/* The seed also picks the board, the heap limit and how often collections are forced. */
void assert_stress_leaves_graphs_intact(unsigned seed, const char *steps);

/* Asserts that the emulator survives it, and returns the status. */
int scribble(unsigned seed);

/* The same for wrong arguments to every `stride`th native method. Returns how many it tried. */
unsigned abuse_natives(unsigned seed, unsigned stride);
