$(foreach variant,build build/sanitize,\
    $(patsubst %,$(variant)/results/%.result,$(wildcard tests/threads/*_test.c))): \
    $(patsubst %.cs,build/%.exe,$(wildcard tests/threads/*.cs)) build/tests/threads/race.exe

build/tests/threads/race.exe: examples/race.cs
	$(compile_csharp)
