//! Edges that very many faces share, like the spine of a book.
//!
//! The half-edges of a shared edge are linked in a circle, which each flip or split beside it must
//! walk, so refining such an edge would be quadratic. Its faces are left unlinked instead. Each is
//! split on its own, at the vertex that a table holds for that edge, so no T-junction is left.
//!
//! Benchmark row: "refined, 20k pages on one spine".

use glam::DVec3;
use hashbrown::HashMap;

use super::{Error, Refiner, Surface, sorted};
use crate::base::memory::OutOfMemory;
use crate::mesh::{OPEN, next, previous};

/// An edge with more faces than this has high valence.
const MOST_LINKED_FACES: usize = 8;

/// A face is a sliver if its height is under this part of its largest coordinate.
const LEAST_HEIGHT: f64 = 1e-12;

/// Whether the edge with these `faces` is to be left unlinked. Not if one is a sliver, since a
/// midpoint that was chosen for another face could turn it over.
#[inline]
pub fn has_high_valence(
    mut faces: impl ExactSizeIterator<Item = u32>,
    corners: &[u32],
    positions: &[DVec3],
) -> bool {
    let is_sliver = |face: u32| {
        let [a, b, c] = [face, next(face), previous(face)]
            .map(|edge| positions[corners[edge as usize] as usize]);
        let magnitude = a.abs().max(b.abs()).max(c.abs()).max_element();
        (b - a).cross(c - a).length() <= LEAST_HEIGHT * magnitude * a.distance(b)
    };
    faces.len() > MOST_LINKED_FACES && !faces.any(is_sliver)
}

/// The unlinked edges of high valence by their ends, each with its midpoint once it has one.
#[derive(Default)]
pub struct HighValenceEdges(HashMap<[u32; 2], Option<u32>>);

impl HighValenceEdges {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds an edge that has no midpoint yet.
    pub fn add(&mut self, ends: [u32; 2]) -> Result<(), OutOfMemory> {
        self.0.try_reserve(1)?;
        self.0.insert(sorted(ends), None);
        Ok(())
    }

    /// The vertex at which another face of this edge has been split.
    #[inline]
    pub fn midpoint(&self, ends: [u32; 2]) -> Option<u32> {
        if self.is_empty() { None } else { *self.0.get(&sorted(ends))? }
    }

    /// Notes that an edge has been split at the new `vertex`, if it is one of these.
    pub fn split(&mut self, ends: [u32; 2], vertex: u32) -> Result<(), OutOfMemory> {
        let Some(midpoint) = self.0.get_mut(&sorted(ends)) else { return Ok(()) };
        *midpoint = Some(vertex);
        ends.into_iter().try_for_each(|end| self.add([end, vertex]))
    }
}

impl<S: Surface> Refiner<'_, S> {
    /// Splits each unlinked face whose edge other faces have split. Returns whether there was one.
    pub(crate) fn split_lagging_faces(&mut self) -> Result<bool, Error> {
        let mut has_split = false;
        for edge in 0..self.mesh.corners.len() as u32 {
            if self.mesh.twins[edge as usize] == OPEN
                && self.surface.shared_midpoint(self.ends(edge)).is_some()
            {
                self.erased().bisect_any(edge)?;
                has_split = true;
            }
        }
        self.scratch.touched.clear();
        Ok(has_split)
    }
}
