# clang-tidy leaves a stamp for each file, and runs again only when the file or a header changes.

.PHONY: lint lint-format lint-layers lint-tidy lint-scripts format

CODE_FOLDERS := hw mmu runtime io waveforms workloads explain rtl lib cli tests bench examples
C_SOURCES := $(call find,$(CODE_FOLDERS),*.c)
FORMATTED := $(C_SOURCES) $(call find,$(CODE_FOLDERS),*.h) $(call find,$(CODE_FOLDERS),*.cpp)

lint: lint-format lint-layers lint-tidy lint-scripts $(LINT)

lint-format:
	@clang-format --dry-run --Werror $(FORMATTED)

lint-layers:
	@make/check-layers.sh
	@make/check-accesses.sh

lint-tidy: $(C_SOURCES:%=build/lint/%.ok)

build/lint/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY  $<"
	@$(CC) $(LANGUAGE_FLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet $< -- $(LANGUAGE_FLAGS) -fno-caret-diagnostics
	@touch $@

lint-scripts:
	@shellcheck --external-sources .ci/run $(call find,make $(CODE_FOLDERS),*.sh)

format:
	@clang-format -i $(FORMATTED)

-include $(call find,build/lint,*.d)
