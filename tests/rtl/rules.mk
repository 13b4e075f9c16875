UNSANITIZED_TESTS += tests/rtl/yosys_test.c tests/rtl/build_test.c

build/results/tests/rtl/second_verilator_long_test.sh.result: \
    $(patsubst %,build/tests/rtl/%_test,agreement build difference paging_cases project realism regression)
