# Nearly all of its time is the compiler's.
UNSANITIZED_TESTS += tests/csharp/roslyn_test.c
