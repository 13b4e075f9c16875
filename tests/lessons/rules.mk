# The RTL is too slow under the sanitizers; tests/inspect runs the same reports under them.
UNSANITIZED_TESTS += tests/lessons/%
