# The tests of random traffic make their machines as those of mmu/ do.
$(foreach variant,build build/sanitize,\
    $(eval $(variant)/tests/workloads/traffic_test: $(variant)/objects/tests/mmu/fixture.o))
