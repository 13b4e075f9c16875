$(foreach variant,build build/sanitize,\
    $(patsubst %,$(variant)/results/%.result,$(wildcard tests/runtime/gc/*_test.c))): \
    $(patsubst %.cs,build/%.exe,$(wildcard tests/runtime/gc/*.cs))
