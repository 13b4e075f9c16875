#!/bin/sh
# Many more random IL programs than `make test` has time for.
exec build/tests/runtime/programs/backends_test 1000 1400
