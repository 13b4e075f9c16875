/* x86_64/accesses.h: native code's only way to guest memory.
 *
 * An access has two parts. First the code finds its cells, which gives an operand whose size is
 * that of the access. Then it counts the access, once it is sure that the interpreter will not
 * repeat the op. Counting takes no code: it adds the price of a hit to the tally offset, unless the
 * op is prepaid. The accesses must be counted in the order in which the interpreter makes them.
 *
 * Cells are reached either from CELLS, or from RCX while EAX holds their guest address. */
#pragma once
#include "runtime/x86_64/translator.h"

/* ---- For the thunks ---- */

void prepare_for_accesses(assembler_t *as, const runtime_t *rt);

/* Loads CELLS after a call into the machine, or sets ZF if the frame's page has closed. */
void find_frame_again(assembler_t *as, const runtime_t *rt);

/* ---- Finding cells. Each may change all of the scratch registers. ---- */

/* Finds the op's only access, at a register's value plus an offset. A miss pays its extra cost. */
operand_t find_cells(translator_t *t, cpu_direction_t direction, unsigned size, operand_t base,
                     int32_t offset);

/* The same for the first word that the op accesses. The op may still go to `give_up` afterwards. */
operand_t find_first_word(translator_t *t, cpu_direction_t direction, operand_t base,
                          int32_t offset, code_label_t give_up);

/* Jumps unless the bytes at the guest address in a register lie in one page. */
void require_one_page(translator_t *t, unsigned address, unsigned scratch, uint32_t bytes,
                      code_label_t otherwise);

/* Finds the words at the address in EAX, if every write to them is a hit. It keeps EAX and RDX. */
operand_t find_open_block(translator_t *t, uint32_t bytes, code_label_t otherwise);

/* The same for words of the stack at the address in ECX. It changes only CELLS, to point at them.
 */
void find_open_stack(translator_t *t, uint32_t bytes, code_label_t otherwise);

/* ---- Counting ---- */

/* Counts accesses of `cells.size` bytes each, from `cells` up. Writes must have been made. */
void count_accesses(translator_t *t, cpu_direction_t direction, operand_t cells, uint32_t count);

/* Counts one read. The code takes its data from `value`, which is the cells or a copy of them. */
void count_read(translator_t *t, operand_t cells, operand_t value);

/* Does leave_if_due() with the cost of that many words, which the op is about to count. */
code_label_t leave_if_due_after(translator_t *t, cpu_direction_t direction, uint32_t words);

/* The same for the zeroing of the locals in a prologue, where TALLY is the true tally. */
void prepay_locals(translator_t *t, code_label_t still_due);

/* The most cycles that a runtime op counts in line. */
uint64_t most_cycles_of_runtime_op(const runtime_t *rt);

/* ---- Peeks: reads into EAX that decide whether native code can finish the op ---- */

/* Reads the op's first word. */
void peek_word(translator_t *t, operand_t address, code_label_t give_up);

/* Reads the op's word with that index, from 0, if that is a hit. It keeps RDX. */
void peek_open_word(translator_t *t, operand_t address, uint32_t index, code_label_t otherwise);

/* Counts the first `count` words that the op has peeked at. */
void count_peeks(translator_t *t, uint32_t count);

/* ---- Writing. Each also counts its writes, and may change RDX. ---- */

void write_value(translator_t *t, operand_t to, operand_t value);

/* Writes `words` registers, as accesses of `to.size` bytes. */
void write_registers(translator_t *t, operand_t to, uint32_t first, uint32_t words);

/* Writes zero words. It may change XMM0. */
void write_zeros(translator_t *t, operand_t to, uint32_t bytes);
