//! LightWorks' triangulation calls, and the `trireme_prim_` calls that go with them.
//!
//! | Files | Job |
//! |---|---|
//! | `types`, `criteria` | the C types and constants, and what the constants mean |
//! | `table`, `active`, `registry`, `workspace` | state: primitives, the active list, controls, and each thread's scratch |
//! | the others | exports |

mod active;
mod controls;
mod creation;
mod criteria;
mod data;
mod meshing;
pub mod primitives;
mod readback;
mod refinements;
mod registry;
pub mod table;
pub mod types;
mod workspace;
