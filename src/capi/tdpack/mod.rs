//! NCAR Graphics' TDPACK.
//!
//! Each routine is a private function with the C arguments, and two exports that call it: `c_name`,
//! written out for cbindgen to declare, and `name_`, made by `fortran!`. The exports take `*mut`
//! even where they only read, because their declarations must agree with NCAR's.

mod common;
mod fortran;
mod grids;
mod last_view;
mod list;
mod markers;
mod ncar;
mod order;
mod parameters;
mod projection;
mod view;
