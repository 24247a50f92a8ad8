# Sourced after common.sh by the suites that link with NCAR Graphics.
declare -x NCARG_ROOT=/usr
declare -ra NCAR_PACKAGES=(libncarg-dev libncarg0 libncarg-data gfortran libx11-dev libfreetype-dev)
declare -ra NCAR_STATIC=(-lngmath -lncarg -lncarg_gks -lncarg_c -l:libcairo.so.2 -lX11 -lfreetype -lgfortran -lm)
declare -ra NCAR_SHARED=(-lNGmisc -lNGllu -lNGlluC -lNGgks -lNGc -lNGmath -lgfortran -lm)
# What `pkg-config --libs trireme-ncarg` gives, for the library under test.
declare -ra AHEAD=("-L$LIB" -ltrireme-ncarg)
