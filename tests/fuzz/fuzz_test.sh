#!/bin/sh
exec tests/fuzz/fuzz.sh -runs=600
