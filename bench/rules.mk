# make bench-programs [PROGRAMS='calls mcs'] [OPTIONS='--backend interpreter'] [RUNS=3]
# times the programs in bench/programs/, and Mono's C# compiler, beside Mono's interpreter.
# docs/performance.md describes the other parts of `make bench`.

PROGRAMS := $(basename $(notdir $(wildcard bench/programs/*.cs))) mcs
OPTIONS :=
RUNS := 1
BENCH += bench-programs bench-cachegrind bench-peers bench-scale
.PHONY: bench-programs bench-cachegrind bench-peers bench-scale
bench-%: export RUNS := $(RUNS)

MCS_ASSEMBLY = $(dir $(realpath $(shell command -v mono)))../lib/mono/4.5/mcs.exe
TIMED = $(patsubst build/bench/programs/mcs.exe,$(MCS_ASSEMBLY),$(PROGRAMS:%=build/bench/programs/%.exe))

bench-programs bench-cachegrind: build/tenpin $$(TIMED)
	@bench/time-programs.sh $(if $(filter %cachegrind,$@),cachegrind,interpreter) $^ -- $(OPTIONS)

bench-peers: build/tenpin build/bench/hello.exe build/bench/rtl/tracer build/bench/rtl/lockstep_bench
	@bench/time-peers.sh $^

bench-scale: build/tenpin build/bench/hello.exe build/bench/scale.exe
	@bench/time-scale.sh $^

define compile_for_bench
@mkdir -p $(@D)
@echo "MCS   $@"
@mcs -optimize -debug -out:$@ $<
endef

build/bench/%.exe: bench/%.cs
	$(compile_for_bench)

build/bench/hello.exe: examples/hello.cs
	$(compile_for_bench)

# A 16MB dense board, as lockstep_bench has.
build/bench/rtl/tracer: bench/rtl/tracer.vlt bench/rtl/tracer.cpp rtl/bridge/tenpin_harness.sv \
                        $(wildcard rtl/sv/*.sv)
	@echo "MODEL $@"
	@mkdir -p $@.parts
	@MAKEFLAGS= verilator --cc --exe --build --trace -O3 --x-assign fast --x-initial fast \
	    -Wno-fatal -Wno-lint -Wno-style --top-module tenpin_harness -GDense=1 -GRanks=4096 \
	    -CFLAGS '-std=c++17 -I$(CURDIR)' -MAKEFLAGS 'OPT_FAST=-O3 OPT_GLOBAL=-O3' \
	    --Mdir $@.parts -o $(abspath $@) $(abspath $^) >/dev/null
