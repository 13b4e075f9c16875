# The RTL: its embedding, the default machine's model, and its lint.

.PHONY: lint-rtl bench-rtl
RTL_MODULES := $(wildcard rtl/sv/*.sv)
RTL_EMBEDDED := $(RTL_MODULES) $(wildcard rtl/bridge/*)
RTL_CACHE := $(abspath build/cache)

$(call embedders,rtl/design/sources.c): $(RTL_EMBEDDED)

# The RTL stores its outputs one word at a time, and loading two as one vector stalls the host.
$(call objects,build,$(wildcard rtl/checker*.c)): CFLAGS += -fno-tree-slp-vectorize

# tenpin looks for models beside itself before it looks in its cache.
PRODUCTS += build/models/.built
build/models/.built: $(RTL_EMBEDDED) $(wildcard rtl/design/*.c) rtl/model.c mmu/config.c | build/tenpin
	@echo "MODEL $(@D)"
	@rm -rf $(@D) && mkdir -p $(@D)
	@model=$$(XDG_CACHE_HOME='$(RTL_CACHE)' build/tenpin compare --build-only) && cp "$$model" $(@D)
	@touch $@

bench-rtl bench-peers: export XDG_CACHE_HOME := $(RTL_CACHE)

LINT += lint-rtl
lint-rtl:
	@rtl/lint.sh

BENCH += bench-rtl
build/bench/rtl/lockstep_bench: $(call objects,build,bench/rtl/lockstep_bench.c $(rtl_SOURCES))
	$(link)
bench-rtl: build/bench/rtl/lockstep_bench
	@$<
