//! Model hierarchies: tidying them by Tinman 3D's simplify flags, and flattening them into few draws.
//!
//! A [`Model`] is a handle to a node, which has [`Part`]s and children. A child may have many parents.
//! Neither [`Model::simplify`] nor [`Model::flatten`] changes what is drawn, or where.
//!
//! ```
//! use trireme::model::{
//!     Arrays, Batch, DAffine3, Geometry, Model, ModelFlags, Part, Primitive, SimplifyFlags,
//! };
//! use trireme::{geometry::DVec3, threads::Threads};
//!
//! let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
//! let triangle = Geometry::new(&Arrays { positions: &positions, ..Arrays::default() })?;
//! let tile = Model::new("tile", ModelFlags::empty(), 1.0)?;
//! tile.add_part(Part::new(&triangle, Batch::vertices(Primitive::Triangles, 0, 3)))?;
//!
//! let floor = Model::new("floor", ModelFlags::empty(), 1.0)?;
//! for step in 0..3 {
//!     let holder = Model::new("", ModelFlags::empty(), 1.0)?;
//!     holder.add_child(&tile, DAffine3::IDENTITY)?;
//!     floor.add_child(&holder, DAffine3::from_translation(DVec3::X * f64::from(step)))?;
//! }
//!
//! floor.simplify(SimplifyFlags::all())?;
//! assert!(floor.read().children().iter().all(|edge| edge.child == tile));
//!
//! let flat = floor.flatten(Threads::ONE)?;
//! assert_eq!(flat.read().parts()[0].batch, Batch::indices(Primitive::Triangles, 0, 9));
//! # Ok::<(), trireme::model::Error>(())
//! ```

mod cycles;
mod equivalence;
mod flatten;
mod geometry;
mod geometry_builder;
mod identity;
mod instances;
mod level;
mod lists;
mod material;
mod node;
mod node_graph;
mod part;
mod placement;
mod prefetch;
mod redundancy;
mod simplify;
mod triangles;

pub use geometry::{Arrays, Geometry};
pub use glam::DAffine3;
pub use material::{Material, MaterialSlot, Properties, Role, Texture};
pub use node::{Contents, Edge, Model, ModelFlags};
pub use part::{Batch, Part, PartFlags, Primitive};
pub use simplify::SimplifyFlags;
pub use triangles::Triangles;

use crate::base::memory::OutOfMemory;

/// Why a call on a model failed. It has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A unit must be a positive, finite number of metres.
    #[error("the unit is not positive and finite")]
    Unit,
    /// The thing named is infinite or NaN.
    #[error("{0} is not finite")]
    NotFinite(&'static str),
    /// A slot reads a channel that maps do not have.
    #[error("channel {0} is above 3")]
    Channel(u32),
    /// An attribute is neither absent nor given for each vertex.
    #[error("the {0} are not as many as the positions")]
    AttributeCount(&'static str),
    /// The edge would make a model its own descendant.
    #[error("the edge would close a cycle")]
    Cycle,
    /// A list of lines or triangles ends in the middle of one.
    #[error("the batch's count of {0} is not whole primitives")]
    PartialPrimitive(u32),
    /// A batch does not lie within its geometry.
    #[error("the batch ends at {end}, beyond the geometry's {length} {items}")]
    BatchRange {
        /// `first + count`.
        end: u64,
        /// The length of the array that it reads.
        length: usize,
        /// What that array holds.
        items: &'static str,
    },
    /// An index of a batch names no vertex.
    #[error("an index plus the batch's zero is {vertex}, beyond the geometry's {length} vertices")]
    IndexRange {
        /// The highest vertex that the batch names.
        vertex: u64,
        /// How many vertices there are.
        length: usize,
    },
    /// There would be more of the things named than a 32-bit `int` can count.
    #[error("there would be more than 2147483647 {0}")]
    TooMany(&'static str),
    /// Transforms and units that are finite alone are not so together.
    #[error("a composed transform overflows double")]
    TransformOverflow,
    /// A transformed position is too large to store.
    #[error("a coordinate overflows float")]
    CoordinateOverflow,
    /// The memory that the call needs is not there.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

macro_rules! means_out_of_memory {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Error {
            fn from(_: $cause) -> Self {
                OutOfMemory.into()
            }
        }
    )*};
}

means_out_of_memory!(
    std::collections::TryReserveError,
    hashbrown::TryReserveError,
    smallvec::CollectionAllocErr,
    triomphe::AllocError
);
