build/results/tests/runtime/world/mono_612_long_test.sh.result: $$(TEST_ASSEMBLIES) \
    build/tests/runtime/programs/programs_test build/tests/runtime/world/world_test build/tests/runtime/world/compilers_test \
    build/tests/runtime/world/replaced_test

# They run for billions of cycles, through natives that world_test.c runs under the sanitizers.
UNSANITIZED_TESTS += tests/runtime/world/compilers_test.c
