# The page of `tenpin explain`: its embedding, and its lint. Only the lint and the tests need Node.

.PHONY: lint-page format-page
PAGE_FILES := $(wildcard $(addprefix waveforms/explain/*.,html css js))
PAGE_TOOLS := node_modules/.package-lock.json

$(call objects,build,waveforms/explain/page.c) \
$(call objects,build/sanitize,waveforms/explain/page.c): $(PAGE_FILES)

$(PAGE_TOOLS): package.json package-lock.json
	@echo "NPM   $(@D)"
	@npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
	@touch $@

PAGE_FORMATTED = $(PAGE_FILES) $(wildcard tests/explain/*.js) eslint.config.js

LINT += lint-page
lint-page: $(PAGE_TOOLS)
	@node_modules/.bin/prettier --log-level warn --check $(PAGE_FORMATTED)
	@node_modules/.bin/eslint --max-warnings 0 waveforms/explain tests/explain eslint.config.js
	@node_modules/.bin/tsc --project waveforms/explain

format: format-page
format-page: $(PAGE_TOOLS)
	@node_modules/.bin/prettier --log-level warn --write $(PAGE_FORMATTED)
