//! The memory that a mesh keeps from one add to the next.

use super::cut::Cutter;
use super::records::Position;
use super::weld::Key;

/// The most points that wait together.
pub const QUEUE_LEN: usize = 96;

/// The points of the last faces, which are not yet welded. Each array has an entry for each point.
pub struct PointQueue {
    /// What each is welded by.
    pub keys: [Key; QUEUE_LEN],
    /// Where each is.
    pub positions: [Position; QUEUE_LEN],
    /// The caller's identifier for each.
    pub sources: [usize; QUEUE_LEN],
    /// How many points wait.
    pub len: usize,
    /// How many faces they belong to.
    pub faces: usize,
}

impl Default for PointQueue {
    fn default() -> Self {
        let (keys, positions, sources) = ([Key::default(); _], [[0.0; 3]; _], [0; _]);
        Self { keys, positions, sources, len: 0, faces: 0 }
    }
}

/// Buffers that are reused from one face to the next.
#[derive(Default)]
pub struct AddBuffers {
    /// The vertex of each point.
    pub welded: Vec<i32>,
    /// The points that become corners, in order.
    pub kept: Vec<u32>,
    /// The vertex of each of `kept`.
    pub corners: Vec<i32>,
    /// Boxed, because most meshes never need it.
    pub cutter: Option<Box<[Cutter; 1]>>,
}
