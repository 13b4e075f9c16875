# make bench-programs [PROGRAMS='calls linq'] [OPTIONS='--backend interpreter'] [RUNS=3]
# times the programs in bench/programs/ beside Mono's interpreter.

PROGRAMS := $(basename $(notdir $(wildcard bench/programs/*.cs)))
OPTIONS :=
RUNS := 1
BENCH += bench-programs

.PHONY: bench-programs
bench-programs: build/tenpin $(PROGRAMS:%=build/bench/programs/%.exe)
	@bench/time-programs.sh $(RUNS) $^ -- $(OPTIONS)

build/bench/programs/%.exe: bench/programs/%.cs
	@mkdir -p $(@D)
	@echo "MCS   $@"
	@mcs -optimize -out:$@ $<
