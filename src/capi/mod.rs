//! The C interface, and the only unsafe code: check pointers, convert, call the core, report.

#[cfg(feature = "allocator")]
mod allocator;
mod boundary;
mod float_mode;
mod lightworks;
mod performer;
mod pointers;
mod polygon_lists;
mod tdpack;
mod triangle_list;
mod trireme;
