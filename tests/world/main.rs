//! World meshes, against an independent checker.

mod check;
mod meshes;
mod queries;
mod rejections;
mod shapes;
mod solids;
