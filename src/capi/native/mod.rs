//! Our own calls, declared in `trireme.h`.

mod connectivity;
pub mod library;
mod loops;
mod meshing;
mod model;
mod painting;
mod triangulation;
mod world;
