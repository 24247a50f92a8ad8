//! Constrained Delaunay meshes of the plane: forcing edges in, and adding vertices among them.
//!
//! Invariant: after each public method, every edge that is neither fixed nor open is Delaunay.

mod constrained;
mod force;
mod split;

pub use self::constrained::Constrained;
pub use self::force::Forced;
