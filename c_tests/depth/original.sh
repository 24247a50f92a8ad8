# Sourced by the tests and benchmarks that run NCAR's own TDPACK.
declare -x NCARG_ROOT=/usr

# build_original SOURCE PROGRAM: builds a C program against NCAR's archives instead of trireme.
build_original() {
    "${CC:-cc}" -O2 -DORIGINAL -DNeedFuncProto -Ibenches "$1" -o "$2" \
        -lncarg -lncarg_gks -lncarg_c -l:libcairo.so.2 -lX11 -lfreetype -lgfortran -lm
}
