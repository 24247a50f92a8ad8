#!/usr/bin/env bash
# from_source.sh ARCHIVE: installs from the source archive and from a clone of the last commit, deletes
# the source, and runs the main job on what is left. Each is a full build, so `make test` leaves it out.
set -euo pipefail
declare -r ARCHIVE=$1 PROJECT=$PWD WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

install_and_run() {
    local -r source=$1 prefix=$WORK/$2
    make -C "$source" install "PREFIX=$prefix"
    rm -rf "$source"
    "${CC:-cc}" "$PROJECT/c_tests/install/job.c" -o "$prefix/job" "-Wl,-rpath,$prefix/lib" \
        $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs trireme)
    "$prefix/job"
    echo "ok: installed from the $2"
}

declare -r FOLDER=$(basename "$ARCHIVE" .tar.gz)
tar -xzf "$ARCHIVE" -C "$WORK"
[[ $(ls -A "$WORK") == "$FOLDER" ]]
diff /dev/null <(git ls-files | while read -r file; do [[ -e $WORK/$FOLDER/$file ]] || echo "$file is not in the archive"; done)
install_and_run "$WORK/$FOLDER" archive

git clone -q "file://$PROJECT" "$WORK/source"
install_and_run "$WORK/source" clone
