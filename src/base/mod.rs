//! What every other layer stands on: memory, threads, sorts and the choice of vector instructions.

pub(crate) mod heap_size;
pub mod memory;
pub mod segments;
pub mod simd;
pub mod sort;
pub mod threads;
