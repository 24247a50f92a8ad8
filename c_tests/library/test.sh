#!/usr/bin/env bash
source c_tests/common.sh

check "errors and the thread cap" build_and_run errors.c
check "the rounding mode and exception flags stay as they were" build_and_run float_flags.c
