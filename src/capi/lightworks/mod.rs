//! LightWorks' triangulation.

mod active;
mod controls;
mod creation;
mod criteria;
mod data;
mod handle;
mod meshing;
pub mod primitives;
mod readback;
mod refinements;
mod registry;
mod slot;
pub mod types;
mod workspace;
