#!/usr/bin/env bash
# from_archives.sh SOURCE_ARCHIVE BINARY_ARCHIVE: gets trireme in each way that users do, outside the
# checkout, and runs the main job on it. Two of the ways are full builds, so `make test` leaves this out.
set -euo pipefail
declare -r SOURCE=$1 BINARY=$2 PROJECT=$PWD TESTS=$PWD/c_tests/install WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# run_job PREFIX: by pkg-config, and by find_package.
run_job() {
    "${CC:-cc}" "$TESTS/job.c" -o "$WORK/job" "-Wl,-rpath,$1/lib" \
        $(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs trireme)
    "$WORK/job"
    build_consumer "$1/consumer" "-DCMAKE_PREFIX_PATH=$1"
}

# build_consumer FOLDER CMAKE_ARGUMENT...
build_consumer() {
    cmake -S "$TESTS/cmake" -B "$@"
    cmake --build "$1"
    "$1/shared"
    "$1/static"
}

# unpack ARCHIVE NAME: the archive holds one folder, named as it is, which becomes $WORK/NAME.
unpack() {
    local -r folder=$(basename "$1" .tar.gz)
    [[ $(tar -tzf "$1" | cut -d/ -f1 | sort -u) == "$folder" ]]
    tar -xzf "$1" -C "$WORK"
    mv "$WORK/$folder" "$WORK/$2"
}

files_in() { (cd "$1" && find include lib ! -type d | sort); }

unpack "$BINARY" binary
run_job "$WORK/binary"
echo "ok: the binary archive"

unpack "$SOURCE" source
diff /dev/null <(git ls-files | while read -r file; do [[ -e $WORK/source/$file ]] || echo "$file is not in the archive"; done)
make -C "$WORK/source" install "PREFIX=$WORK/by_make"
rm -rf "$WORK/source"
run_job "$WORK/by_make"
echo "ok: make install, from the source archive"

build_consumer "$WORK/fetching" "-DGIT_URL=file://$PROJECT" "-DGIT_TAG=$(git rev-parse HEAD)" -DCMAKE_INSTALL_LIBDIR=lib
cmake --install "$WORK/fetching" --prefix "$WORK/by_cmake"
rm -rf "$WORK/fetching"
diff <(files_in "$WORK/by_make") <(files_in "$WORK/by_cmake")
run_job "$WORK/by_cmake"
echo "ok: FetchContent and cmake --install, from a git URL"
