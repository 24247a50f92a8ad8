//! Where a sweep puts its triangles: in a plain list, or in a mesh whose half-edges know their twins.
//!
//! The sweeps are generic over the sink, so plain output pays nothing for linking.

use crate::base::heap_size::impl_heap_size;
use crate::base::memory::OutOfMemory;
use crate::mesh::{FIXED, OPEN, TriangleMesh};

/// A receiver of triangles. A *link* names what lies across a side of a triangle: [`OPEN`] for
/// nothing, or a value that the sink gave out.
pub trait Sink {
    /// Forgets the triangles of this polygon.
    fn clear(&mut self);

    /// Makes room for so many `triangles`, and so many calls of [`Sink::diagonal`].
    fn reserve(&mut self, triangles: usize, diagonals: usize) -> Result<(), OutOfMemory>;

    /// The index that triangles use for the outline's `point`.
    fn label(&self, point: u32) -> u32;

    /// Says that the label of `point` will soon be wanted.
    fn prefetch(&self, _point: u32) {}

    /// Adds a triangle whose first corner is the sweep's current point. Returns the link to its
    /// first side; those of the other two are the next numbers.
    fn triangle(&mut self, corners: [u32; 3]) -> u32;

    /// Says that `link` lies across `side` of the newest triangle.
    fn join(&mut self, side: u32, link: u32);

    /// A link for an edge that has no triangle on either side yet. The two sides that are later
    /// joined to it become twins.
    fn diagonal(&mut self) -> u32;
}

/// Appends triangles to the caller's result, under the caller's indices.
pub struct ListSink<'a> {
    pub triangles: &'a mut Vec<[u32; 3]>,
    /// How many of those are of earlier polygons.
    pub earlier: usize,
    pub vertices: &'a [u32],
}

impl Sink for ListSink<'_> {
    fn clear(&mut self) {
        self.triangles.truncate(self.earlier);
    }

    fn reserve(&mut self, triangles: usize, _: usize) -> Result<(), OutOfMemory> {
        Ok(self.triangles.try_reserve(triangles)?)
    }

    #[inline]
    fn label(&self, point: u32) -> u32 {
        self.vertices[point as usize]
    }

    #[inline]
    fn prefetch(&self, point: u32) {
        super::prefetch(self.vertices, point);
    }

    #[inline(always)]
    fn triangle(&mut self, corners: [u32; 3]) -> u32 {
        self.triangles.push(corners);
        0
    }

    #[inline(always)]
    fn join(&mut self, _: u32, _: u32) {}

    #[inline]
    fn diagonal(&mut self) -> u32 {
        0
    }
}

/// Builds a mesh on the outline's points.
#[derive(Debug, Default)]
pub struct MeshSink {
    pub mesh: TriangleMesh,
    /// For each diagonal, the first side that was joined to it. Its link is its number, with
    /// [`FIXED`] set.
    diagonals: Vec<u32>,
}

impl_heap_size!(MeshSink: mesh, diagonals);

impl Sink for MeshSink {
    #[inline]
    fn clear(&mut self) {
        self.mesh.corners.clear();
        self.mesh.twins.clear();
        self.diagonals.clear();
    }

    fn reserve(&mut self, triangles: usize, diagonals: usize) -> Result<(), OutOfMemory> {
        self.diagonals.try_reserve(diagonals)?;
        self.mesh.reserve(triangles)
    }

    #[inline]
    fn label(&self, point: u32) -> u32 {
        point
    }

    #[inline(always)]
    fn triangle(&mut self, corners: [u32; 3]) -> u32 {
        let first = self.mesh.corners.len() as u32;
        self.mesh.corners.extend_from_slice(&corners);
        self.mesh.twins.extend_from_slice(&[OPEN; 3]);
        first
    }

    #[inline(always)]
    fn join(&mut self, side: u32, link: u32) {
        if link & FIXED == 0 {
            self.mesh.join(side, link);
        } else if link != OPEN {
            let earlier = std::mem::replace(&mut self.diagonals[(link & !FIXED) as usize], side);
            if earlier != OPEN {
                self.mesh.join(side, earlier);
            }
        }
    }

    #[inline]
    fn diagonal(&mut self) -> u32 {
        self.diagonals.push(OPEN);
        (self.diagonals.len() as u32 - 1) | FIXED
    }
}
