# make              build build/tenpin
# make demo         run a C# program on the chips, trace it, and compare it with the RTL
# make test         run the tests, plain and under ASan and UBSan
#                   ONLY=hw or ONLY=hw/chip picks tests by prefix; VARIANTS=build skips the sanitizers
# make test-long    run the slow tests
# make lint         check the format, the C, the scripts and the RTL
# make format       reformat the C
# make bench        time Tenpin beside its peers
#
# A folder's rules.mk may add files to PRODUCTS (built with tenpin), targets to LINT and BENCH, and
# patterns such as tests/programs/% to UNSANITIZED_TESTS.

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.PHONY: all demo bench clean FORCE

# $(call find,FOLDERS,PATTERN): the matching files at any depth.
find = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -type f -name '$2')))

# Make restarts once it has made an included file, so the rules then see the new packages.
ifneq ($(filter demo test test-long lint bench,$(MAKECMDGOALS)),)
include build/packages.mk
endif
build/packages.mk: packages.txt
	@make/install-packages.sh $<
	@mkdir -p $(@D) && touch $@

PRODUCTS :=
LINT :=
BENCH :=
include make/build.mk
include $(wildcard */rules.mk tests/*/rules.mk)
include make/test.mk make/lint.mk

all: build/tenpin $(PRODUCTS)

demo: all
	@examples/demo.sh build/tenpin build/demo

bench: $(BENCH)

clean:
	rm -rf build
