# Compiles and links each variant: the product in build/, and build/sanitize/ for the tests.

CFLAGS ?= -O2 -g
LIBRARIES := glib-2.0 gio-2.0 jansson
LIBRARY_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
LANGUAGE_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. $(LIBRARY_FLAGS) $(CPPFLAGS)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(CI),-Werror)
LDLIBS += $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -lm -ldl -pthread
# The archive gives just the switch of stacks. The shared library would load the C++ library too.
LDLIBS += -l:libboost_context.a

# The native back end is for x86-64 alone. Elsewhere the interpreter runs everything.
ifeq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
FOREIGN_SOURCES := runtime/x86_64/%
else
LDLIBS += -lZydis
endif

# Private, or the product would inherit them when a sanitized test is the first to need it.
build/sanitize/%: private VARIANT_FLAGS := -O1 -DIS_TEST_BUILD=1 -fsanitize=address,undefined \
                                           -fno-sanitize-recover=all -fno-omit-frame-pointer

# The sources of each layer, with those of the layers that it stands on.
hw_SOURCES := $(call find,hw,*.c)
mmu_SOURCES := $(call find,mmu,*.c) $(hw_SOURCES)
runtime_SOURCES := $(filter-out $(FOREIGN_SOURCES),$(call find,runtime,*.c)) $(mmu_SOURCES)
io_SOURCES := $(call find,io,*.c)
traffic_SOURCES := $(call find,workloads/traffic,*.c) $(mmu_SOURCES)
waveforms_SOURCES := $(call find,waveforms,*.c) $(io_SOURCES) $(mmu_SOURCES)
rtl_SOURCES := $(sort $(call find,rtl,*.c) $(waveforms_SOURCES) $(traffic_SOURCES))
cli_SOURCES := $(sort $(call find,cli explain workloads,*.c) $(rtl_SOURCES) $(runtime_SOURCES))

# $(call objects,VARIANT,SOURCES)
objects = $(patsubst %.c,$1/objects/%.o,$2)

# $(call embedders,SOURCE): its object in every variant, for the rule that lists what it embeds.
embedders = $(foreach variant,build build/sanitize build/shared build/fuzz,$(call objects,$(variant),$1))

define compile
@mkdir -p $(@D)
@echo "CC    $@"
@$(CC) $(LANGUAGE_FLAGS) $(WARNINGS) $(CFLAGS) $(VARIANT_FLAGS) -MMD -MP -c $< -o $@
endef

define link
@mkdir -p $(@D)
@echo "LINK  $@"
@$(CC) $(CFLAGS) $(VARIANT_FLAGS) $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) $1 -o $@
endef

define variant_rules
$1/objects/%.o: %.c make/build.mk
	$$(compile)

$1/tenpin: $(call objects,$1,$(cli_SOURCES))
	$$(link)

$1/examples/%: $1/objects/examples/%.o $(call objects,$1,$(mmu_SOURCES))
	$$(link)
endef
$(foreach variant,build build/sanitize,$(eval $(call variant_rules,$(variant))))

PRODUCTS += $(patsubst %.c,build/%,$(wildcard examples/*.c))

-include $(call find,build/objects build/sanitize/objects,*.d)
