#!/usr/bin/env bash
# All parts of the library together, in hard conditions. Each part's own suite has its bad arguments.
source c_tests/common.sh
declare -x LC_ALL=C
declare -i megabytes

# What the test programs name, once comments are gone. The COMMON blocks count as exports too.
every_export_is_tested() {
    diff /dev/null <(comm -23 <(sort abi/*.symbols) <(
        find c_tests -name '*.c' -o -name '*.h' -o -name '*.cpp' | xargs -n1 cc -xc -fpreprocessed -dD -E -w |
            grep -oE '\w+' | sort -u))
}

unloaded() {
    build plugin.c -shared -fPIC
    "${CC:-cc}" "${STRICT[@]}" c_tests/install/plugin_host.c -pthread -ldl -o "$OUT/plugin_host"
    run plugin_host "$OUT/plugin"
}

# with_thread_local_data MEGABYTES
with_thread_local_data() {
    build guest.c "-DTHREAD_LOCAL_MB=$1" -ldl
    RUST_MIN_STACK=1 run guest stacks
}

check "some test uses each export" every_export_is_tested
check "NULL and odd numbers in each argument of each Fortran routine" build_and_run tdpack_arguments.c
check "random pfMesh calls" build_and_run mesh_calls.c

build hosts.c
check "eight threads with small stacks, on small jobs" run hosts threads small
check "calls from an exit handler" run hosts at_exit small
check "every floating-point trap and another rounding mode, on small jobs" run hosts traps small
check "a fork after large jobs" run hosts forked large
# Valgrind would take minutes over these, and reach no more of the code.
if [[ -z ${TEST_RUNNER:-} ]]; then
    check "eight threads with small stacks, on large jobs" run hosts threads large
    check "every floating-point trap and another rounding mode, on large jobs" run hosts traps large
    check "dlclose after large jobs" unloaded
fi
# Memory checkers bring their own malloc, and cannot work under a limit on the address space.
if [[ -z ${TEST_FLAGS:-}${TEST_RUNNER:-} ]]; then
    check "memory that runs out at any point" build_and_run rationed.c
    check "large jobs under a limit on the address space" build_and_run address_space.c
    check "enormous requests are refused promptly" build_and_run too_much.c
    for megabytes in 40 15 4 0; do
        check "a host with $megabytes MB of thread-local data" with_thread_local_data "$megabytes"
    done
    check "each call follows the CPU affinity of its caller" run guest affinity
    check "malloc's mmap threshold stays as it was" run guest malloc_threshold
    check "what is resident is within an eighth of what is used" run guest resident_memory
    check "a thread keeps at most 8 MB between calls" run guest idle_memory
    check "a small painting or mesh keeps no memory of a large one" run guest reused_result
    check "very large scratch goes back to the system" run guest freed_scratch
fi
