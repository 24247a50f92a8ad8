//! Exact, fast triangle routines: the safe core of the trireme C library.
//!
//! | Module | Job |
//! |---|---|
//! | [`triangulate`] | polygons to triangles, with Delaunay swaps and refinement |
//! | [`meshing`] | terrains and plates: breaklines, a least angle and a largest area |
//! | [`primitive`] | polygons that own their vertices and attributes, triangulated in place |
//! | [`depth`] | the order in which to paint triangles |
//! | [`surfaces`] | height fields, isosurfaces, markers and cuts |
//! | [`topology`] | welding, and each vertex's ring of neighbours |
//! | [`world`] | closed meshes of an oval map and of the globe |
//! | [`model`] | simplifying and flattening model hierarchies |
//!
//! Rust users can turn off the default feature, `capi`, which adds the C symbols.
#![cfg_attr(
    not(feature = "capi"),
    allow(dead_code, reason = "some helpers serve only the C calls")
)]
#![warn(unnameable_types)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

#[forbid(unsafe_code)]
mod base;
#[cfg(feature = "capi")]
#[allow(unsafe_code)]
mod capi;
#[forbid(unsafe_code)]
pub mod depth;
#[forbid(unsafe_code)]
pub mod geometry;
#[forbid(unsafe_code)]
mod mesh;
#[forbid(unsafe_code)]
pub mod meshing;
#[forbid(unsafe_code)]
pub mod model;
#[forbid(unsafe_code)]
pub mod primitive;
#[forbid(unsafe_code)]
mod refine;
#[forbid(unsafe_code)]
pub mod surfaces;
#[forbid(unsafe_code)]
pub mod topology;
#[forbid(unsafe_code)]
mod triangle_list;
#[forbid(unsafe_code)]
pub mod triangulate;
#[cfg(test)]
mod vector_widths;
#[forbid(unsafe_code)]
pub mod world;

pub use self::base::memory::OutOfMemory;
pub use self::base::threads;
