//! Applies swapping and refinement to triangulated polygons, one by one or as one mesh.

mod face;
mod fold;
mod patches;
mod welding;
mod whole_mesh;

pub use self::face::SeparatePolygon;
pub use self::whole_mesh::finish_as_one_mesh;
