# make              build build/tenpin and libtenpin
# make demo         run a C# program on the chips, trace it, and compare it with the RTL
# make test         run the tests, plain and under ASan and UBSan
#                   ONLY=hw or ONLY=hw/chip picks tests by prefix; VARIANTS=build skips the sanitizers
# make test-long    run the slow tests
# make lint         check the format, the layers, the C, the scripts and the RTL
# make format       reformat the C
# make bench        time Tenpin beside its peers
# make install      install under PREFIX (/usr/local), staged in DESTDIR; make uninstall undoes it
# make deb          build a Debian package in build/
#
# A folder's rules.mk may add files to PRODUCTS (built with tenpin), targets to LINT and BENCH, and
# patterns such as tests/runtime/programs/% to UNSANITIZED_TESTS.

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
ifneq ($(filter test test-long lint bench,$(MAKECMDGOALS)),)
include build/packages-all.mk
else ifneq ($(filter demo install deb,$(MAKECMDGOALS)),)
include build/packages-product.mk
endif
build/packages-all.mk build/packages-product.mk: build/packages-%.mk: packages.txt
	@make/install-packages.sh $< $*
	@mkdir -p $(@D) && touch $@

PRODUCTS :=
LINT :=
BENCH :=
include make/build.mk
include $(wildcard */rules.mk tests/*/rules.mk tests/*/*/rules.mk)
include make/test.mk make/lint.mk make/install.mk

all: build/tenpin $(PRODUCTS) $(SHARED_LIBRARY)

demo: build/tenpin $(PRODUCTS)
	@examples/demo.sh build/tenpin build/demo

# One part at a time, so that none is timed beside another.
bench:
	@for part in $(BENCH); do echo "== $$part"; $(MAKE) $$part || exit; done

clean:
	rm -rf build
