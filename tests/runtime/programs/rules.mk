# Each program is compiled once, for all the tests of this folder.

TEST_ASSEMBLIES := $(patsubst %,build/%.exe,\
                     $(basename $(wildcard tests/runtime/programs/*.cs tests/runtime/programs/*.il)))

# The pin engine and the RTL are too slow under the sanitizers, and have sanitized tests elsewhere.
UNSANITIZED_TESTS += tests/runtime/programs/engines_test.c

$(foreach variant,build build/sanitize,$(foreach test,programs engines backends,\
    $(variant)/results/tests/runtime/programs/$(test)_test.c.result)): $(TEST_ASSEMBLIES)

define compile_csharp
@mkdir -p $(@D)
@echo "MCS   $@"
@mcs -codepage:utf8 -unsafe -warn:0 -out:$@ $<
endef

build/tests/%.exe: tests/%.cs
	$(compile_csharp)

build/tests/runtime/programs/%.exe: tests/runtime/programs/%.il
	@mkdir -p $(@D)
	@echo "ILASM $@"
	@ilasm -quiet -output:$@ $<

build/results/tests/runtime/programs/backends_long_test.sh.result: build/tests/runtime/programs/backends_test
