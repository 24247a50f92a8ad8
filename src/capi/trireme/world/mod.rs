//! World meshes.
