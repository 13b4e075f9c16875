# The RTL is too slow under the sanitizers; tests/runtime/inspect runs the same reports under them.
UNSANITIZED_TESTS += tests/lessons/%

build/results/tests/lessons/roslyn_long_test.sh.result: \
    $(patsubst %.c,build/%,$(wildcard tests/lessons/*_test.c))
