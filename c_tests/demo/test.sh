#!/usr/bin/env bash
source c_tests/common.sh

declare -r MODELS=/usr/share/assimp/models

# draws LEAST PROGRAM [MODEL]: it writes a polygon for each piece that it reports, and at least so many.
draws() {
    local -i pieces
    pieces=$(run "${@:2}" "$OUT/picture.svg" | grep -oE '[0-9]+ pieces' | cut -d' ' -f1)
    ((pieces >= $1))
    [[ $(grep -cE "^<polygon points='([0-9.]+,[0-9.]+ ?){3}'" "$OUT/picture.svg") == "$pieces" ]]
}

built_in() {
    build ../../examples_c/demo.c
    draws 500 demo
}

from_files() {
    build ../../examples_c/demo_model.c -lassimp
    draws 1000 demo_model "$MODELS/OBJ/spider.obj"
    draws 4000 demo_model "$MODELS/Collada/duck.dae"
    # Markup, a letter in UTF-8, and the same letter in Latin-1.
    local -r odd_name=$OUT/$'<b>&\xc3\xa9\xe9.obj'
    cp "$MODELS/OBJ/concave_polygon.obj" "$odd_name"
    draws 60 demo_model "$odd_name"
    grep -F $'&#60;b&#62;&#38;\xc3\xa9?.obj</title>' "$OUT/picture.svg"
    if run demo_model "$OUT/missing.obj" "$OUT/picture.svg"; then false; fi
}

# house X Y Z: an OBJ file of a wall with a sign on it, a pole through it and a floor, from that corner.
house() {
    awk -v x="$1" -v y="$2" -v z="$3" '
        function v(a, b, c) { printf "v %.6f %.6f %.6f\n", x + a, y + b, z + c }
        BEGIN {
            v(0, 0, 0); v(4, 0, 0); v(4, 3, 0); v(0, 3, 0); print "f 1 2 3 4\ng sign"
            v(1, 1.125, 0); v(3, 1.125, 0); v(2, 1.25, 0); print "f -3/1 -2/1 -1/1\ng pole"
            v(1, 2, -1); v(1, 2, 1); v(2, 2, 1); print "l 8 9 10\ng floor"
            v(-1, 0.125, -2); v(5, 0.125, -2); v(2, 0.125, 3); print "f 11 12 13"
        }'
}

# The two pictures have the same polygons. Those that do not overlap may come in another order.
at_map_coordinates() {
    house 0 0 0 >"$OUT/house.obj"
    draws 7 demo_model "$OUT/house.obj"
    sort "$OUT/picture.svg" >"$OUT/at_the_origin"
    house 512345.625 6789012.375 120 >"$OUT/house.obj"
    draws 7 demo_model "$OUT/house.obj"
    sort "$OUT/picture.svg" | diff - "$OUT/at_the_origin"
}

# It writes a polygon on the page, with a colour, for each piece that it reports.
fortran_plot() {
    "${FC:-gfortran}" "${STRICT[@]}" "-J$OUT" include/trireme.f90 examples_c/plot.f90 "${LINK[@]}" -o "$OUT/plot"
    run plot "$OUT/picture.svg" | grep -oE '^[0-9]+' >"$OUT/count"
    (($(<"$OUT/count") > 6000))
    [[ $(grep -cE "^<polygon points='([0-9.]+,[0-9.]+ ){3}' fill='#[0-9A-F]{6}'" "$OUT/picture.svg") == $(<"$OUT/count") ]]
}

check "the built-in scene" built_in
if have "the Fortran plot" gfortran; then check "the Fortran plot" fortran_plot; fi
if have "models from files" libassimp-dev assimp-testmodels; then
    check "models from files" from_files
    check "a model at map coordinates" at_map_coordinates
fi
