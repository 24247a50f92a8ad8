//! Exact, fast triangle routines: the safe core of the trireme C library.

#[cfg(feature = "capi")]
#[allow(unsafe_code)]
mod capi;
#[forbid(unsafe_code)]
pub mod depth;
#[forbid(unsafe_code)]
pub mod geometry;
#[forbid(unsafe_code)]
pub mod memory;
#[forbid(unsafe_code)]
pub mod mesh;
#[forbid(unsafe_code)]
pub mod model;
#[forbid(unsafe_code)]
pub mod surfaces;
#[forbid(unsafe_code)]
pub mod threads;
#[forbid(unsafe_code)]
pub mod topology;
#[forbid(unsafe_code)]
pub mod triangulate;
#[forbid(unsafe_code)]
pub mod world;
