#!/usr/bin/env bash
# wine.sh PROGRAM [ARGUMENT...]: runs PROGRAM or PROGRAM.exe, and gives its output Unix's line endings.
set -o pipefail
declare program=$1
[[ -e $program ]] || program+=.exe
{ wine "$program" "${@:2}" 2>&1 >&3 | tr -d '\r' >&2; } 3>&1 | tr -d '\r'
