/* waveforms/signal_group.h: the variables of a VCD that one name stands for.
 *
 * Tools write a bus as one vector, as several ("A [9:4]" and "A [3:0]"), or as single wires
 * ("A[3]", "A3", "A_3", "A(3)" or "A<3>"). A group is all of them, as one row of numbered bits. */
#pragma once
#include "waveforms/vcd_reader.h"

typedef struct {
    const vcd_variable_t *variable;
    int64_t low, high; /* the numbers of its bits */
    bool is_numbered;  /* a single wire with its number in its name */
} signal_piece_t;

typedef struct {
    GArray *pieces; /* no two share a bit; empty if the name stands for nothing */
    int64_t low, high;
    bool ascends; /* as in [0:7], where the highest number is the lowest wire */
} signal_group_t;

/* `name` is the end of a path, in any case. The outermost scope wins, and then the right case. It
 * fails if two variables are as likely. Clear the group whether or not it succeeds. */
bool signal_group_find(signal_group_t *group, const vcd_reader_t *reader, const char *name,
                       bool with_numbered, GError **error);

void signal_group_clear(signal_group_t *group);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(signal_group_t, signal_group_clear)

/* The variable that holds a bit, or NULL, and the bit's position in it from the right. */
const vcd_variable_t *signal_group_bit(const signal_group_t *group, int64_t number,
                                       uint32_t *position);

/* A variable's name as a stem and the number of its highest bit: "A" and 9 for A9 and for A [9:0].
 * The caller frees the stem. */
char *signal_stem(const vcd_variable_t *variable, int64_t *highest);

/* Whether the variable could be taken for that bit of `stem`, as A10, A [11:10] and A10_in could
 * for bit 10 of A. */
bool signal_looks_like(const vcd_variable_t *variable, const char *stem, int64_t number);

/* How many scopes are around it. */
size_t signal_depth(const vcd_variable_t *variable);
