# libFuzzer comes with clang, so the fuzzer is a third variant of the build.

build/fuzz/%: CC := clang
build/fuzz/%: VARIANT_FLAGS := -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
# Tracing comparisons helps the parsers alone, and would take a third of the time elsewhere.
$(foreach part,hw mmu $(addprefix runtime/,execute gc memory objects threads types x86_64),\
    build/fuzz/objects/$(part)/%): VARIANT_FLAGS += -fno-sanitize-coverage=trace-cmp
# Optimising its instrumented computed gotos takes clang over a minute.
build/fuzz/objects/runtime/execute/interpreter.o: VARIANT_FLAGS += -O0
$(eval $(call variant_rules,build/fuzz))

build/fuzz/fuzzer: $(call objects,build/fuzz,tests/fuzz/fuzzer.c $(filter-out cli/main.c,$(cli_SOURCES)))
	$(link)

$(foreach test,fuzz fuzz_long,build/results/tests/fuzz/$(test)_test.sh.result): build/fuzz/fuzzer

-include $(call find,build/fuzz/objects,*.d)
