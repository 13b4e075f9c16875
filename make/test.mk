# A test is NAME_test.c (cmocka) or NAME_test.sh, in the folder under tests/ that mirrors what it
# tests; NAME_long_test.* is for test-long. It runs in the root, with $TENPIN naming its variant's
# tenpin. The other C files of its folder and of tests/support/ are linked in.

.PHONY: test test-long
VARIANTS := build build/sanitize
test test-long: export XDG_CACHE_HOME := $(abspath build/cache)
# Whether or not there is a .NET SDK. The tests of Roslyn ask for it by name.
test test-long: export TENPIN_COMPILER := mcs

ALL_TESTS := $(call find,tests,*_test.c) $(call find,tests,*_test.sh)
CHOSEN_TESTS := $(filter $(patsubst %,tests/%%,$(ONLY)) $(if $(ONLY),,%),$(ALL_TESTS))
LONG_TESTS := $(filter %_long_test.c %_long_test.sh,$(CHOSEN_TESTS))
QUICK_TESTS := $(filter-out $(LONG_TESTS),$(CHOSEN_TESTS))
SANITIZED_TESTS := $(filter-out %.sh $(UNSANITIZED_TESTS),$(QUICK_TESTS))

# The tests of these layers link nothing above them. Random traffic is what exercises the machine.
hw_TESTED := $(hw_SOURCES)
mmu_TESTED := $(traffic_SOURCES)
waveforms_TESTED := $(waveforms_SOURCES)
rtl_TESTED := $(rtl_SOURCES)
lib_TESTED := $(lib_SOURCES)

area = $(word 2,$(subst /, ,$1))
linked_sources = $1 $(filter-out %_test.c,$(wildcard $(dir $1)*.c tests/support/*.c)) \
                 $(filter-out cli/main.c,$(or $($(call area,$1)_TESTED),$(cli_SOURCES)))
needs_tenpin = $(if $(filter hw mmu,$(call area,$1)),,yes)

# $(call test_rules,VARIANT,TEST)
define test_rules
ifeq ($(suffix $2),.c)
$1/$(basename $2): $(call objects,$1,$(call linked_sources,$2))
	$$(call link,-lcmocka)
$1/results/$2.result: $1/$(basename $2)
else
$1/results/$2.result: $2
endif
$1/results/$2.result: FORCE $(if $(call needs_tenpin,$2),$1/tenpin $(PRODUCTS))
	@TENPIN=$$(abspath $1/tenpin) make/run-test.sh $$@ $(if $(filter %.c,$2),$1/$(basename $2),$2)
endef
$(foreach test,$(ALL_TESTS),$(foreach variant,build build/sanitize,\
    $(eval $(call test_rules,$(variant),$(test)))))

test: $(filter $(VARIANTS:%=%/results/%),\
        $(QUICK_TESTS:%=build/results/%.result) $(SANITIZED_TESTS:%=build/sanitize/results/%.result))
test-long: $(LONG_TESTS:%=build/results/%.result)

test test-long:
	@awk '{ passed += $$1; failed += $$2; skipped += $$3 } \
	      END { print passed + 0 " passed, " failed + 0 " failed" (skipped ? ", " skipped " skipped" : ""); \
	            exit failed || !passed }' \
	    $(filter %.result,$^) /dev/null
