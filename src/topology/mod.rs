//! Welding and vertex neighbour rings for polygon meshes.
//!
//! A [`Mesh`] welds each face's corners into shared vertices as the face arrives. It links the
//! rings when they are next asked for, all waiting faces at once. No face is refused for its
//! topology: the k-th edge from `a` to `b` pairs with the k-th from `b` to `a`.
//!
//! Positions never move in memory, and a ring moves only when it changes.
//!
//! ```
//! use trireme::topology::{Mesh, Point, Slot, Style};
//!
//! let [a, b, c, d] = [[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]].map(Point::at);
//! let mut mesh = Mesh::default();
//! mesh.add_face(&[a, b, c], Style::default())?;
//! mesh.add_face(&[a, c, d], Style::default())?;
//!
//! let ring = mesh.rings()?.ring(0)?;
//! let edges: Vec<_> = ring.iter().map(|slot| (slot.vertex, slot.kind)).collect();
//! assert_eq!(edges, [(1, Slot::LEFT_ONLY), (2, Slot::SMOOTH), (3, Slot::RIGHT_ONLY)]);
//! # Ok::<(), trireme::topology::Error>(())
//! ```

mod add;
mod add_buffers;
mod build_ring;
mod cell_table;
mod column;
mod cut;
mod edit;
mod faces;
pub(crate) mod fast_add;
mod import;
mod link;
mod long_ring;
mod pool;
mod primitives;
mod records;
mod rings;
mod splice;
mod split;
mod stable_vec;
mod unlinked;
mod update;
mod vertices;
mod weld;

pub use add::FaceBatch;
pub use faces::Faces;

pub use primitives::PrimitiveKind;
pub use records::{BoundingBox, Options, Point, Position, Slot, Style, Vertex};
pub use rings::Rings;
pub use vertices::Vertices;

use crate::base::memory::OutOfMemory;

/// The most vertices or faces in a mesh, and the most corners in a face.
pub const MAX_COUNT: usize = 1 << 28;

/// The most slots in a ring.
pub const MAX_NEIGHBORS: usize = i16::MAX as usize;

/// Why an operation failed. The mesh is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A point, or where a transform puts it, is infinite or NaN.
    #[error("a coordinate is not finite")]
    NotFinite,
    /// The tolerance for welding is not a distance.
    #[error("the epsilon is negative or not finite")]
    BadEpsilon,
    /// An index, given now or stored by a setter, names nothing.
    #[error("{what} {index} is out of range: there are {count}")]
    OutOfRange {
        /// The kind of thing that it should name.
        what: &'static str,
        /// The index.
        index: i64,
        /// How many such things there are.
        count: usize,
    },
    /// There would be more than [`MAX_COUNT`] of the things named.
    #[error("there cannot be more than {MAX_COUNT} {0}")]
    TooMany(&'static str),
    /// The ring of this vertex would have more than [`MAX_NEIGHBORS`] slots.
    #[error("vertex {0} would have more than {MAX_NEIGHBORS} neighbours")]
    TooManyNeighbors(usize),
    /// A setter has left `next` and `previous` at odds in the ring of this vertex.
    #[error("vertex {0} has a broken loop of neighbours")]
    BrokenLoop(usize),
    /// A setter has left a ring at odds with a face.
    #[error("vertex {vertex} names an edge that face {face} does not have")]
    MissingEdge {
        /// The vertex whose ring it is.
        vertex: usize,
        /// The face.
        face: usize,
    },
    /// The memory that the call needs is not there.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl From<std::collections::TryReserveError> for Error {
    fn from(cause: std::collections::TryReserveError) -> Self {
        Self::OutOfMemory(cause.into())
    }
}

/// The error for `index` among `count` things. A negative number cast to an index shows as itself.
#[inline]
fn out_of_range(what: &'static str, index: usize, count: usize) -> Error {
    Error::OutOfRange { what, index: index as isize as i64, count }
}

/// `index`, if it is that of one of `count` things.
#[inline]
fn in_range(what: &'static str, index: usize, count: usize) -> Result<usize, Error> {
    if index < count { Ok(index) } else { Err(out_of_range(what, index, count)) }
}

/// Polygons that share vertices, with each vertex's neighbours in turning order.
#[derive(Default)]
pub struct Mesh {
    pub(crate) vertices: Vertices,
    pub(crate) faces: Faces,
    pub(crate) rings: Rings,
    pub(crate) options: Options,
    /// It is empty between calls of public methods.
    queue: add_buffers::PointQueue,
    scratch: add_buffers::AddBuffers,
}

impl Mesh {
    /// The vertices, in order of arrival.
    pub fn vertices(&self) -> &Vertices {
        &self.vertices
    }

    /// The faces, in order of arrival.
    pub fn faces(&self) -> &Faces {
        &self.faces
    }

    /// The ring of every vertex. Links the faces that were added since the last call.
    pub fn rings(&mut self) -> Result<&Rings, Error> {
        self.link()?;
        Ok(&self.rings)
    }

    /// How faces are added.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Sets how later faces are added.
    pub fn set_options(&mut self, options: Options) -> Result<(), Error> {
        if (options ^ self.options).intersects(Options::CREASES) {
            self.link()?;
            self.rings.creases = options;
        }
        self.options = options;
        Ok(())
    }

    #[inline]
    fn link(&mut self) -> Result<(), Error> {
        self.rings.link(self.vertices.len(), &self.faces, self.faces.len())
    }
}
