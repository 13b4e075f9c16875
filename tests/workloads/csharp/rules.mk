# Nearly all of its time is the compiler's.
UNSANITIZED_TESTS += tests/workloads/csharp/roslyn_test.c
