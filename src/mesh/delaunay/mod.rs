//! Delaunay meshes: flipping edges, inserting points and forcing constraints.

mod batch;
pub mod cavity;
pub mod constraint;
pub mod flip;
pub mod insertion;
mod links;
pub mod polygon;
pub mod rebuild;
pub mod rounds;
mod ties;
