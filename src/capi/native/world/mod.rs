//! World meshes.

mod arguments;
mod coordinates;
mod loops;
mod mesh;
mod prim;
