#!/bin/sh
# The page, in the headless Chromium that $CHROMIUM names. Make looks for it on PATH.
exec node --test-reporter=tap tests/explain/cases.js
