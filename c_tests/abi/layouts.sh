#!/usr/bin/env bash
# Prints the size and the fields' offsets of every struct and class in include/, for abi/layouts.txt.
set -euo pipefail
find include -name '*.h' -printf '#include <%P>\n' | LC_ALL=C sort |
    clang++ -xc++ -Iinclude -D_ncargC_h -fsyntax-only -Xclang -fdump-record-layouts-complete - |
    awk '/^\*\*\*/ { getline; ours = $4 ~ /^(trireme_|Lt|pf)/; if (ours) print "" }
        ours && /sizeof=/ { match($0, /sizeof=[0-9]+/); size = substr($0, RSTART, RLENGTH)
                            match($0, / align=[0-9]+/); print "           | " size substr($0, RSTART, RLENGTH); ours = 0 }
        ours { gsub(/ at [^)]*\)/, ")"); print }'
