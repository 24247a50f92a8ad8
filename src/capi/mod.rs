//! The C interface, and the only unsafe code: check pointers, convert, call the core, report.

mod lightworks;
mod native;
mod performer;
mod support;
mod tdpack;
