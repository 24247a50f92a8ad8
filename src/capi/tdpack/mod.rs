//! NCAR Graphics' TDPACK.
