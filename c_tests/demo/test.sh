#!/usr/bin/env bash
source c_tests/common.sh

declare -r MODELS=/usr/share/assimp/models/OBJ

# draws LEAST PROGRAM [MODEL]: it writes a polygon for each piece that it reports, and at least so many.
draws() {
    local -i pieces
    pieces=$(run "${@:2}" "$OUT/picture.svg" | grep -oE '[0-9]+ after cuts' | cut -d' ' -f1)
    ((pieces >= $1))
    [[ $(grep -cE "^<polygon points='([0-9.]+,[0-9.]+ ?){3}'" "$OUT/picture.svg") == "$pieces" ]]
}

built_in() {
    build ../../examples_c/demo.c
    draws 500 demo
}

from_files() {
    build ../../examples_c/demo_model.c -lassimp
    draws 1000 demo_model "$MODELS/spider.obj"
    # Markup, a letter in UTF-8, and the same letter in Latin-1.
    local -r odd_name=$OUT/$'<b>&\xc3\xa9\xe9.obj'
    cp "$MODELS/concave_polygon.obj" "$odd_name"
    draws 60 demo_model "$odd_name"
    grep -F $'&#60;b&#62;&#38;\xc3\xa9?.obj</title>' "$OUT/picture.svg"
    if run demo_model "$OUT/missing.obj" "$OUT/picture.svg"; then false; fi
}

check "the built-in scene" built_in
if have "models from files" libassimp-dev assimp-testmodels; then check "models from files" from_files; fi
