//! The half-edge triangle mesh: connectivity and local edits. Its users keep the coordinates.
//!
//! Half-edge `3t + k` runs from corner `k` of triangle `t` to its next corner, and the corner that it
//! faces is its apex. Wherever geometry matters, triangles are counter-clockwise. [`check`] states the
//! invariants.

pub mod adjacency;
pub mod check;
pub mod delaunay;
mod flood;
pub mod loops;
pub mod site;
pub mod walk;

use crate::base::heap_size::impl_heap_size;
use crate::base::memory::OutOfMemory;

/// The link of a half-edge on the boundary, which has no triangle across it.
pub const OPEN: u32 = u32::MAX;

/// Marks the links of an edge that must not be flipped. Such an edge may have more than two
/// triangles, so its half-edges are linked in a circle.
pub const FIXED: u32 = 1 << 31;

/// The edge after `edge` in its triangle.
#[inline]
pub fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

/// The edge before `edge` in its triangle.
#[inline]
pub fn previous(edge: u32) -> u32 {
    if edge.is_multiple_of(3) { edge + 2 } else { edge - 1 }
}

/// Puts half-edge `to` in the place of `from`, among the half-edges that `from` is linked to.
#[inline(always)]
fn move_links(twins: &mut [u32], from: u32, to: u32) {
    let link = twins[from as usize];
    twins[to as usize] = link;
    if link & FIXED == 0 {
        twins[link as usize] = to;
    } else if link != OPEN {
        let mut last = link & !FIXED;
        while twins[last as usize] != from | FIXED {
            last = twins[last as usize] & !FIXED;
        }
        twins[last as usize] = to | FIXED;
    }
}

/// [`TriangleMesh::flip`] on bare slices, which a tight loop keeps in registers.
#[inline(always)]
fn flip(corners: &mut [u32], twins: &mut [u32], edge: u32, twin: u32) {
    let (before_edge, before_twin) = (previous(edge), previous(twin));
    (corners[edge as usize], corners[twin as usize]) =
        (corners[before_twin as usize], corners[before_edge as usize]);
    move_links(twins, before_twin, edge);
    move_links(twins, before_edge, twin);
    (twins[before_edge as usize], twins[before_twin as usize]) = (before_twin, before_edge);
}

/// Triangles, and how they are joined.
#[derive(Clone, Debug, Default)]
pub struct TriangleMesh {
    /// The vertex at which each edge starts.
    pub corners: Vec<u32>,
    /// For each edge: the opposed edge, [`OPEN`], or [`FIXED`] with the next edge of its circle.
    pub twins: Vec<u32>,
}

impl_heap_size!(TriangleMesh: corners, twins);

impl TriangleMesh {
    /// How many triangles there are.
    pub fn triangle_count(&self) -> usize {
        self.corners.len() / 3
    }

    /// Makes room for `more` triangles, so that the edits below cannot run out of memory.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        self.corners.try_reserve(more.saturating_mul(3))?;
        Ok(self.twins.try_reserve(more.saturating_mul(3))?)
    }

    /// The vertex at which `edge` starts.
    #[inline]
    pub fn origin(&self, edge: u32) -> u32 {
        self.corners[edge as usize]
    }

    /// The vertices at which `edge` starts and ends.
    #[inline]
    pub fn ends(&self, edge: u32) -> [u32; 2] {
        [self.origin(edge), self.origin(next(edge))]
    }

    /// The edge opposed to `edge`, if the two may be flipped.
    #[inline]
    pub fn free_twin(&self, edge: u32) -> Option<u32> {
        Some(self.twins[edge as usize]).filter(|twin| twin & FIXED == 0)
    }

    /// Makes `a` and `b` each other's twin.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        self.twins[a as usize] = b;
        self.twins[b as usize] = a;
    }

    /// Keeps `edge` from being flipped.
    #[inline]
    pub fn fix(&mut self, edge: u32) {
        if let Some(twin) = self.free_twin(edge) {
            self.twins[edge as usize] |= FIXED;
            self.twins[twin as usize] |= FIXED;
        }
    }

    /// The edges of the other triangles that have the same ends as `edge`.
    #[inline]
    pub fn other_faces(&self, edge: u32) -> impl Iterator<Item = u32> {
        let mut face = edge;
        std::iter::from_fn(move || {
            let link = self.twins[face as usize];
            face = link & !FIXED;
            (link != OPEN && face != edge).then_some(face)
        })
    }

    #[inline]
    fn move_links(&mut self, from: u32, to: u32) {
        move_links(&mut self.twins, from, to);
    }

    /// Renumbers triangle `from` as `to`, which nothing is linked to.
    #[inline]
    fn move_triangle(&mut self, from: u32, to: u32) {
        for (from, to) in (3 * from..3 * from + 3).zip(3 * to..) {
            self.corners[to as usize] = self.origin(from);
            self.move_links(from, to);
        }
    }

    /// Replaces the diagonal `edge`, whose twin is `twin`, by the other one of their quad.
    ///
    /// The new diagonal is `previous(edge)` and `previous(twin)`; `edge` and `twin` become sides.
    #[inline(always)]
    pub fn flip(&mut self, edge: u32, twin: u32) {
        flip(&mut self.corners, &mut self.twins, edge, twin);
    }

    /// Cuts the triangle of `edge` from `vertex`, a new point on `edge`, to the opposite corner.
    ///
    /// `edge` becomes the first half. Returns the second half, in a new triangle. The caller links
    /// both halves to whatever lies across them.
    #[inline]
    pub fn split_face(&mut self, edge: u32, vertex: u32) -> u32 {
        let (after, half) = (next(edge), self.corners.len() as u32);
        let corners = [vertex, self.origin(after), self.origin(previous(edge))];
        self.corners.extend_from_slice(&corners);
        self.twins.extend_from_slice(&[OPEN; 3]);
        self.corners[after as usize] = vertex;
        self.move_links(after, half + 1);
        self.join(after, half + 2);
        half
    }
}
