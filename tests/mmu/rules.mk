build/results/tests/mmu/march_test.c.result: build/examples/march
UNSANITIZED_TESTS += tests/mmu/march_test.c tests/mmu/qemu_test.c
