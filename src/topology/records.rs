//! The data that a mesh is made of.

use bytemuck::{Pod, Zeroable};

/// The x, y and z of a point.
pub type Position = [f32; 3];

/// A corner of a face to be added.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    /// Where it is.
    pub position: Position,
    /// The caller's identifier for the point, or 0. It is copied to the vertex that the point creates.
    pub source: usize,
    /// Its texture coordinates.
    pub texture: [f32; 2],
}

impl Point {
    /// A point with nothing but a position.
    pub fn at(position: Position) -> Self {
        Self { position, ..Self::default() }
    }
}

/// A point that faces share.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// The `source` of the [`Point`] that made it.
    pub source: usize,
    /// Where it is.
    pub position: Position,
    /// `CHANGED`, `NEIGHBOR_CHANGED`, `FACE_CHANGED` and `SPLIT`, and any bits that the caller sets.
    pub flags: i32,
    /// The next in the circular list of vertices that were split from the same one, or -1.
    pub next_copy: i32,
}

impl Vertex {
    /// The last update moved it.
    pub const CHANGED: i32 = 1;
    /// The last update moved a neighbour.
    pub const NEIGHBOR_CHANGED: i32 = 2;
    /// The last update moved a corner of one of its faces.
    pub const FACE_CHANGED: i32 = 4;
    /// It was split, or made by a split.
    pub const SPLIT: i32 = 8;
}

/// What a face belongs to. Edges between faces that differ in it can be creases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Style {
    /// The caller's identifier for its material.
    pub material: usize,
    /// The number of its part.
    pub part: i32,
}

/// One edge that leaves a vertex, seen from the side on which faces run counter-clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Slot {
    /// The vertex at the far end.
    pub vertex: i32,
    /// The face on the left, or on the right if the edge has no other.
    pub face: i32,
    /// `SMOOTH`, `CREASE`, `LEFT_ONLY` or `RIGHT_ONLY`.
    pub kind: i16,
    /// The slot one turn counter-clockwise. An open fan's last leads back to its first.
    pub next: i16,
    /// The slot whose `next` this is.
    pub previous: i16,
    /// Unused: it makes the padding explicit, so that a slot can be cast to bytes.
    pub padding: i16,
}

impl Slot {
    /// Two faces meet sharply.
    pub const CREASE: i16 = 3;
    /// A boundary, with its face on the left.
    pub const LEFT_ONLY: i16 = 4;
    /// A boundary, with its face on the right.
    pub const RIGHT_ONLY: i16 = -4;
    /// Two faces meet smoothly.
    pub const SMOOTH: i16 = 6;
}

/// A box with sides along the axes. It is empty if `min` is above `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct BoundingBox {
    /// The least of each coordinate.
    pub min: Position,
    /// The greatest of each coordinate.
    pub max: Position,
}

impl Default for BoundingBox {
    fn default() -> Self {
        Self { min: [f32::MAX; 3], max: [f32::MIN; 3] }
    }
}

impl BoundingBox {
    /// Compares bits, not floats, so that the fast path of an add needs no particular floating-point mode.
    #[inline]
    pub(super) fn include(&mut self, position: Position) {
        for (axis, value) in position.into_iter().enumerate() {
            if value.total_cmp(&self.min[axis]).is_lt() {
                self.min[axis] = value;
            }
            if value.total_cmp(&self.max[axis]).is_gt() {
                self.max[axis] = value;
            }
        }
    }
}

bitflags::bitflags! {
    /// How faces are added. Bits with no name here are kept, and change nothing.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Options: i32 {
        /// Cut larger faces into triangles.
        const TRIANGULATE = 1;
        /// Reverse a face that opposes the normal given with it.
        const TEST_ORIENTATION = 2;
        /// An edge between two parts is a crease.
        const CREASES_BETWEEN_PARTS = 4;
        /// An edge between two materials is a crease.
        const CREASES_BETWEEN_MATERIALS = 8;
        /// Both kinds of crease: the default.
        const CREASES = 4 | 8;
        /// Join the triangles of strips in pairs, unless triangulating.
        const QUAD_STRIPS = 16;
        /// Reverse every face.
        const REVERSE = 128;
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::CREASES
    }
}

impl Options {
    /// The kind of an edge between faces of these styles.
    #[inline]
    pub(super) fn edge_between(self, a: Style, b: Style) -> i16 {
        let sharp = self.contains(Self::CREASES_BETWEEN_PARTS) & (a.part != b.part)
            | self.contains(Self::CREASES_BETWEEN_MATERIALS) & (a.material != b.material);
        if sharp { Slot::CREASE } else { Slot::SMOOTH }
    }
}

/// Whether no coordinate is infinite or NaN.
#[inline]
pub(super) fn is_finite(position: Position) -> bool {
    // By the bits, so that the floating-point mode does not matter.
    let [x, y, z] = position.map(|value| value.to_bits() << 1);
    x.max(y).max(z) < f32::INFINITY.to_bits() << 1
}
