//! OpenGL Performer's pfMesh, and the few calls that support it.
//!
//! `SAFETY` comments call this *the caller's promise*, which is the same for every export: a pointer is
//! NULL or leads to a live value of its type, an array is as long as its count says, and no other
//! thread uses a mesh or a geoset while it is being changed.
#![allow(non_camel_case_types, non_snake_case, clippy::upper_case_acronyms)]

mod adding;
mod classes;
mod face;
mod geoset;
mod geoset_state;
mod glue;
mod lent_slots;
mod linmath;
mod mesh;
mod mesh_state;
mod notify;
mod objects;
mod own;
mod registry;
mod tokens;
mod types;
mod vertex;
