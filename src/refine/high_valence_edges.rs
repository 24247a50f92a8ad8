//! Edges that very many faces share.
//!
//! To move one face of a circle is to walk all of it, which would make refining these quadratic. So
//! they are left open, and each face is split by itself, at the vertex that the first one was given.

use glam::DVec3;
use hashbrown::HashMap;

use super::{Refiner, Surface, sorted};
use crate::base::memory::OutOfMemory;
use crate::mesh::{OPEN, next, previous};
use crate::triangulate::Error;

/// An edge with more faces than this is crowded.
const MOST_LINKED_FACES: usize = 8;

/// A face is a sliver if its height is under this part of its largest coordinate.
const LEAST_HEIGHT: f64 = 1e-12;

/// Whether the edge with these `faces` is to be left open. Not if one is a sliver, which may be unable
/// to take a midpoint that was placed without regard to it.
#[inline]
pub fn is_crowd(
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

/// The crowded edges by their ends, each with its midpoint once it has one.
#[derive(Default)]
pub struct Crowds(HashMap<[u32; 2], Option<u32>>);

impl Crowds {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, ends: [u32; 2]) -> Result<(), OutOfMemory> {
        self.0.try_reserve(1)?;
        self.0.insert(sorted(ends), None);
        Ok(())
    }

    /// The vertex at which another face of this edge has been split.
    #[inline(always)]
    pub fn midpoint(&self, ends: [u32; 2]) -> Option<u32> {
        if self.is_empty() { None } else { *self.0.get(&sorted(ends))? }
    }

    /// Notes that an edge, crowded or not, has been split at the new `vertex`.
    pub fn split(&mut self, ends: [u32; 2], vertex: u32) -> Result<(), OutOfMemory> {
        let Some(midpoint) = self.0.get_mut(&sorted(ends)) else { return Ok(()) };
        *midpoint = Some(vertex);
        ends.into_iter().try_for_each(|end| self.add([end, vertex]))
    }
}

impl<S: Surface> Refiner<'_, S> {
    /// Splits the faces that lack a vertex which others of their edge have. False if there were none.
    pub(crate) fn catch_up(&mut self) -> Result<bool, Error> {
        let mut has_split = false;
        for edge in 0..self.mesh.corners.len() as u32 {
            if self.mesh.twins[edge as usize] == OPEN
                && self.surface.shared_midpoint(self.ends(edge)).is_some()
            {
                self.bisect_any(edge)?;
                has_split = true;
            }
        }
        self.scratch.touched.clear();
        Ok(has_split)
    }
}
