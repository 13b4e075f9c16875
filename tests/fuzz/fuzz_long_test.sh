#!/bin/sh
exec tests/fuzz/fuzz.sh -max_total_time=600
