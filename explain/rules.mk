# The page of `tenpin explain`: its embedding, its lint and its timing. Building needs no Node.

.PHONY: lint-page format-page bench-page
PAGE_FILES := $(wildcard $(addprefix explain/page/*.,html css js))
PAGE_TOOLS := node_modules/.package-lock.json

$(call embedders,explain/page/page.c): $(PAGE_FILES)

$(PAGE_TOOLS): package.json package-lock.json
	@echo "NPM   $(@D)"
	@npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
	@touch $@

PAGE_SCRIPTS := $(wildcard tests/explain/*.js) bench/page.js eslint.config.js
PAGE_FORMATTED := $(PAGE_FILES) $(PAGE_SCRIPTS)

LINT += lint-page
lint-page: $(PAGE_TOOLS)
	@node_modules/.bin/prettier --log-level warn --check $(PAGE_FORMATTED)
	@node_modules/.bin/eslint --max-warnings 0 explain/page $(PAGE_SCRIPTS)
	@node_modules/.bin/tsc --project explain/page

format: format-page
format-page: $(PAGE_TOOLS)
	@node_modules/.bin/prettier --log-level warn --write $(PAGE_FORMATTED)

# The browser of the tests and the timing.
CHROMIUM ?= $(shell command -v chromium || command -v chromium-browser)
test bench-page: export CHROMIUM := $(CHROMIUM)

BENCH += bench-page
bench-page: build/tenpin $(PAGE_TOOLS)
	@node bench/page.js $< build/bench
