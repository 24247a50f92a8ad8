//! World meshes, against an independent checker.

mod check;
mod meshes;
mod queries;
mod shapes;
mod solids;
