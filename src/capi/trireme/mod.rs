//! Our own calls, declared in `trireme.h`.

pub mod library;
mod model;
mod world;
