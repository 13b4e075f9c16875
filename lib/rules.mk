# libtenpin. Its objects are a variant of their own, so that tenpin's need not suit a shared library.

VERSION := $(shell sed -n 's/^.define TENPIN_VERSION "\(.*\)"/\1/p' lib/tenpin.h)
SHARED_LIBRARY := build/libtenpin.so.$(firstword $(subst ., ,$(VERSION)))
lib_SOURCES := $(call find,lib,*.c) $(runtime_SOURCES)

build/shared/%: VARIANT_FLAGS := -fPIC -fno-semantic-interposition
$(eval $(call variant_rules,build/shared))

SHARED_FLAGS = -shared -Wl,-soname,$(@F),--version-script,lib/exports.map,--no-undefined
$(SHARED_LIBRARY): private LDFLAGS += -Wl,--as-needed
$(SHARED_LIBRARY): $(call objects,build/shared,$(lib_SOURCES)) lib/exports.map
	$(call link,$(SHARED_FLAGS))
	@ln -sf $(@F) build/libtenpin.so

build/lint/examples/embed/%: LANGUAGE_FLAGS += -Ilib

-include $(call find,build/shared/objects,*.d)
