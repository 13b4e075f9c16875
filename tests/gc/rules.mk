$(foreach variant,build build/sanitize,\
    $(patsubst %,$(variant)/results/%.result,$(wildcard tests/gc/*_test.c))): \
    $(patsubst %.cs,build/%.exe,$(wildcard tests/gc/*.cs))
