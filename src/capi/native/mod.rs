//! Our own calls, declared in `trireme.h`.

pub mod library;
mod model;
mod triangulation;
mod world;
