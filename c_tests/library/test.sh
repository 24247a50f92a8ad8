#!/usr/bin/env bash
source c_tests/common.sh

check "errors and the thread cap" build_and_run errors.c
