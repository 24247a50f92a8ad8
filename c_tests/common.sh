# Sourced by each suite's test.sh, which runs from the project's root.
#   TRIREME_LIB    the folder with the libraries under test (default target/lib)
#   TEST_FLAGS     more compiler flags, such as -fsanitize=address
#   TEST_RUNNER    a command to run test programs under, such as valgrind
#   TEST_TARGET    Rust's name for the target, if CC and CXX are cross-compilers and TEST_RUNNER an emulator
set -euo pipefail

declare -r HERE=$(cd "$(dirname "$0")" && pwd)
declare -r SUITE=${HERE##*/}
declare -r OUT=$PWD/target/${TEST_TARGET:+$TEST_TARGET/}c_tests/$SUITE
declare -r LIB=${TRIREME_LIB:-$PWD/target/lib}
declare -r VERSION=$(awk -F'"' '/^version/ { print $2; exit }' Cargo.toml)
declare -ra STRICT=(-O1 -g -Wall -Wextra -Werror ${TEST_FLAGS:-})
declare -ra INCLUDES=("-I$PWD/include" "-I$PWD/c_tests")
declare -ra LINK=("-L$LIB" "-Wl,-rpath,$LIB" -ltrireme -lm -pthread)
declare -ra RUNNER=(${TEST_RUNNER:-env})
declare -ri NEEDS_POSIX=77
mkdir -p "$OUT"

is_windows() { [[ ${TEST_TARGET:-} == *windows* ]]; }
report() { echo "$*" | tee -a "${TALLY:-/dev/null}"; }

# check NAME COMMAND...: one test, which passes if the command (or shell function) succeeds.
check() {
    local -r name=$1 log=$OUT/last.log
    local -i status
    shift
    # Not in an `if`, which would switch off `set -e` inside a shell function.
    set +e
    (set -e; "$@") >"$log" 2>&1
    status=$?
    set -e
    if ((status == 0)); then
        report "ok $SUITE: $name"
    elif ((status == NEEDS_POSIX)) && is_windows; then
        report "skipped $SUITE: $name (needs POSIX)"
    else
        cat "$log"
        report "FAILED $SUITE: $name"
    fi
}

# have TESTS PACKAGE...: whether these Debian packages are there. If not, the tests are skipped by
# name; in CI that is a failure. Another target has a C++ compiler and no other package.
have() {
    local -r tests=$1
    local package
    for package in "${@:2}"; do
        if [[ ${TEST_TARGET:-} && $package != g++ ]]; then
            report "skipped $SUITE: $tests (needs $package for $TEST_TARGET)"
            return 1
        fi
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] && continue
        report "$([[ ${CI:-} ]] && echo FAILED || echo skipped) $SUITE: $tests (needs $package)"
        return 1
    done
}

# build SOURCE [ARGUMENT...]: compiles and links $HERE/SOURCE, by its ending, into $OUT.
build() {
    if is_windows && grep -Eq '<(sys/.*|unistd|dlfcn)\.h>|address_space\.h' "$HERE/$1"; then exit $NEEDS_POSIX; fi
    local -a compiler
    case $1 in
        *.c) compiler=("${CC:-cc}" -pedantic) ;;
        *.cpp) compiler=("${CXX:-c++}" -pedantic) ;;
        *) compiler=("${FC:-gfortran}" "-J$OUT") ;;
    esac
    local -r name=${1##*/}
    "${compiler[@]}" "${STRICT[@]}" "${INCLUDES[@]}" "$HERE/$1" "${LINK[@]}" "${@:2}" -o "$OUT/${name%.*}"
}

# run PROGRAM [ARGUMENT...]: runs what `build` made.
run() { "${RUNNER[@]}" "$OUT/$1" "${@:2}"; }

# build_and_run SOURCE [COMPILER ARGUMENT...]
build_and_run() {
    local -r name=${1##*/}
    build "$@"
    run "${name%.*}"
}
