//! Reverses polygons so that their triangles turn over.
//!
//! Reversing every loop is enough for most. But where the areas of a polygon cancel, as in a bow tie,
//! its first turn decides its winding, so the reversed loop must begin by undoing that turn.

use super::outline::Outline;
use super::{Points, Polygons};
use crate::base::memory::{Grow, OutOfMemory};

/// How to reverse some polygons. Planning it first means that a failure changes nothing.
pub(crate) struct Reversal {
    /// In order, the corners that become the first of their loops. Other loops keep their first.
    new_firsts: Vec<usize>,
}

impl Reversal {
    pub fn plan(points: Points, polygons: Polygons) -> Result<Self, OutOfMemory> {
        let (mut outline, mut new_firsts, mut earlier) = (Outline::default(), Vec::new(), 0);
        for polygon in polygons.iter() {
            if polygon.corners.count() > 3 {
                outline.flatten(points, polygon, None)?;
                if let Some(corner) = outline.end_of_deciding_turn() {
                    new_firsts.try_push(earlier + corner)?;
                }
            }
            earlier += polygon.corners.count();
        }
        Ok(Self { new_firsts })
    }

    /// Reverses the loops of the polygons that it was planned for.
    pub fn apply(self, indices: &mut [u32], loop_sizes: &[u32]) {
        let (mut new_firsts, mut start) = (self.new_firsts.into_iter().peekable(), 0);
        for &size in loop_sizes.iter().filter(|&&size| size > 0) {
            let end = start + size as usize;
            let first = new_firsts.next_if(|&corner| corner < end).unwrap_or(start);
            indices[start..=first].reverse();
            indices[first + 1..end].reverse();
            start = end;
        }
    }
}
