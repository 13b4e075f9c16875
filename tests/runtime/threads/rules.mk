$(foreach variant,build build/sanitize,\
    $(patsubst %,$(variant)/results/%.result,$(wildcard tests/runtime/threads/*_test.c))): \
    $(patsubst %.cs,build/%.exe,$(wildcard tests/runtime/threads/*.cs)) build/tests/runtime/threads/race.exe

build/tests/runtime/threads/race.exe: examples/race.cs
	$(compile_csharp)

$(foreach variant,build build/sanitize,$(variant)/results/tests/runtime/programs/backends_test.c.result): \
    build/tests/runtime/threads/jostle.exe build/tests/runtime/threads/turns.exe
