# The SDK compiles each program, and the library is large.
UNSANITIZED_TESTS += tests/runtime/dotnet/programs_test.c
