#!/usr/bin/env bash
# Another platform's results are those of this machine's own build, in target/lib, bit for bit.
source c_tests/common.sh
[[ ${TEST_TARGET:-} ]] || exit 0

same_bits() {
    cc "${STRICT[@]}" "${INCLUDES[@]}" "$HERE/digests.c" -Ltarget/lib "-Wl,-rpath,$PWD/target/lib" -ltrireme -o "$OUT/native"
    "$OUT/native" "$1" >"$OUT/expected"
    run digests "$1" | diff "$OUT/expected" -
}

same_picture() {
    make -s -o target/lib/libtrireme.a target/examples/demo CC=cc
    target/examples/demo "$OUT/expected.svg"
    build ../../examples_c/demo.c
    run demo "$OUT/demo.svg"
    tr -d '\r' <"$OUT/demo.svg" | cmp "$OUT/expected.svg"
}

build digests.c
check "a small job from each part gives the same bits" same_bits 12
check "so does a large one, on threads" same_bits 260
check "the demo draws the same picture" same_picture
