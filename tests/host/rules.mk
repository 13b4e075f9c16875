build/results/tests/host/mono_612_long_test.sh.result: $$(TEST_ASSEMBLIES) \
    build/tests/programs/programs_test build/tests/host/world_test build/tests/host/compilers_test \
    build/tests/host/replaced_test

# They run for billions of cycles, through natives that world_test.c runs under the sanitizers.
UNSANITIZED_TESTS += tests/host/compilers_test.c
