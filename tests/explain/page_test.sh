#!/bin/sh
# The page, in headless Chromium. $CHROMIUM may name the browser, if it is not on PATH.
set -eu
CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || echo chromium)}
export CHROMIUM
exec node --test-reporter=tap tests/explain/cases.js
