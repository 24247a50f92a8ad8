//! Cuts a face into triangles that have only its own corners.
//!
//! The triangulator would put new points where a face crosses itself. So the corner nearest to each
//! crossing is first cut off as a triangle, and the rest is tried again. That keeps every edge of
//! the face, and spoils only the tangled part of it.

use glam::Vec3;

use super::records::Position;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::triangulate::{Error, Options, Polygons, Triangulation, Triangulator};

/// What is still tangled after this many tries becomes a fan.
const MOST_TRIES: usize = 8;

#[derive(Default)]
pub struct Cutter {
    triangulator: Triangulator,
    result: Triangulation,
    /// The corners that are not yet cut off, and where they are.
    left: Vec<u32>,
    positions: Vec<Position>,
    triangles: Vec<[u32; 3]>,
}

impl Cutter {
    /// The triangles of the face through `positions`, as numbers of its corners, in its winding.
    pub fn cut(
        &mut self,
        positions: impl ExactSizeIterator<Item = Position>,
    ) -> Result<&[[u32; 3]], OutOfMemory> {
        self.left.clear();
        self.positions.clear();
        self.triangles.clear();
        self.left.try_extend(0..positions.len() as u32)?;
        self.positions.try_extend(positions)?;
        for _ in 0..MOST_TRIES {
            if self.left.len() <= 3 || !self.triangulate()? {
                break;
            }
            if self.result.new_points().is_empty() {
                let numbered = |corners: &[u32; 3]| corners.map(|at| self.left[at as usize]);
                self.triangles.try_extend(self.result.triangles().iter().map(numbered))?;
                return Ok(&self.triangles);
            }
            self.cut_off_tangles()?;
        }
        let fan = self.left[1..].windows(2).map(|ends| [self.left[0], ends[0], ends[1]]);
        self.triangles.try_extend(fan)?;
        Ok(&self.triangles)
    }

    /// Triangulates what is left. False if that has no area, or is too tangled to mend.
    fn triangulate(&mut self) -> Result<bool, OutOfMemory> {
        let count = [self.left.len() as u32];
        let options = Options { triangle_limit: count[0].saturating_mul(8), ..Options::DEFAULT };
        let outcome = Polygons::new(None, &count, None).and_then(|face| {
            self.triangulator.triangulate(
                self.positions[..].into(),
                face,
                &options,
                &mut self.result,
            )
        });
        match outcome {
            Err(Error::OutOfMemory) => Err(OutOfMemory),
            _ => Ok(!self.result.triangles().is_empty()),
        }
    }

    fn cut_off_tangles(&mut self) -> Result<(), OutOfMemory> {
        let count = self.left.len();
        let mut is_tangled = memory::filled(false, count)?;
        for (crossing, parents) in self.result.new_points().iter().zip(self.result.parents()) {
            let distance =
                |at: usize| Vec3::from(self.positions[at]).as_dvec3().distance_squared(*crossing);
            let corners = parents.vertices.iter().map(|&at| at as usize).filter(|&at| at < count);
            if let Some(nearest) = corners.min_by(|&a, &b| distance(a).total_cmp(&distance(b))) {
                is_tangled[nearest] = true;
            }
        }
        let mut kept = 0;
        for (at, is_tangled) in is_tangled.into_iter().enumerate() {
            if is_tangled && kept + count - at > 3 {
                let before = self.left[kept.checked_sub(1).unwrap_or(count - 1)];
                self.triangles.try_push([before, self.left[at], self.left[(at + 1) % count]])?;
            } else {
                (self.left[kept], self.positions[kept]) = (self.left[at], self.positions[at]);
                kept += 1;
            }
        }
        self.left.truncate(kept);
        self.positions.truncate(kept);
        Ok(())
    }
}
