.PHONY: bench-machine
BENCH += bench-machine

build/bench/machine: $(call objects,build,bench/machine.c $(mmu_SOURCES))
	$(link)

bench-machine: build/bench/machine
	@$<
