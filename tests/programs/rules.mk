# Each program is compiled once, for all the tests of this folder.

TEST_ASSEMBLIES := $(patsubst %,build/%.exe,\
                     $(basename $(wildcard tests/programs/*.cs tests/programs/*.il)))

# The pin engine and the RTL are too slow under the sanitizers, and have sanitized tests elsewhere.
UNSANITIZED_TESTS += tests/programs/engines_test.c

$(foreach variant,build build/sanitize,$(foreach test,programs engines backends,\
    $(variant)/results/tests/programs/$(test)_test.c.result)): $(TEST_ASSEMBLIES)

define compile_csharp
@mkdir -p $(@D)
@echo "MCS   $@"
@mcs -codepage:utf8 -unsafe -warn:0 -out:$@ $<
endef

build/tests/%.exe: tests/%.cs
	$(compile_csharp)

build/tests/programs/%.exe: tests/programs/%.il
	@mkdir -p $(@D)
	@echo "ILASM $@"
	@ilasm -quiet -output:$@ $<

build/results/tests/programs/backends_long_test.sh.result: build/tests/programs/backends_test
