//! Delaunay meshes: flipping edges, inserting points and forcing constraints.

mod batch;
pub mod cavity;
pub mod constraint;
mod edits;
pub mod flip;
pub mod insertion;
pub mod polygon;
pub mod rebuild;
pub mod rounds;
