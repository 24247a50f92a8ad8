//! The C interface, and the only unsafe code: check pointers, convert, call the core, report.

#[cfg(elf)]
mod glu;
mod lightworks;
mod native;
mod performer;
mod support;
mod tdpack;
