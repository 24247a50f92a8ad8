//! Point insertion that can be looked at before it is made: the cavity of a point is the triangles
//! that it can see and whose circles hold it. A fan round the point replaces them.
//!
//! Quality refinement uses this in place of flips, because it turns down a point that comes too near
//! a fixed edge, and would otherwise have to undo them. Invariant: the point sees every side of its
//! cavity from inside, so the fan is counter-clockwise and constrained Delaunay.
//!
//! After Bowyer, "Computing Dirichlet tessellations", and Watson, "Computing the n-dimensional
//! Delaunay tessellation with application to Voronoi polytopes" (both 1981).

use glam::DVec2;

use super::constraint::Constrained;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::predicates::in_circle;
use crate::mesh::{FIXED, OPEN, next, previous};

/// What must be kept of a half-edge on the cavity's border, as its triangle will be overwritten.
#[derive(Clone, Copy)]
struct Side {
    ends: [u32; 2],
    link: u32,
    label: u32,
}

/// The cavity of one point. Reuse it to avoid allocation.
#[derive(Default)]
pub struct Cavity {
    triangles: Vec<u32>,
    /// Counter-clockwise.
    sides: Vec<Side>,
    stack: Vec<u32>,
}

impl Cavity {
    /// Finds the cavity of `point`, which is in `triangle` but on no vertex and no fixed or open edge.
    ///
    /// Stops at the first fixed or open side whose ends `refuses` objects to, and returns that side.
    #[inline]
    pub fn find(
        &mut self,
        Constrained { mesh, points, labels, .. }: &Constrained,
        triangle: u32,
        point: DVec2,
        refuses: impl Fn([DVec2; 2]) -> bool,
    ) -> Result<Option<u32>, OutOfMemory> {
        self.sides.clear();
        self.stack.clear();
        self.triangles.try_refill(triangle, 1)?;
        self.stack.try_extend([3 * triangle + 2, 3 * triangle + 1].into_iter())?;
        let (mut edge, mut from) = (3 * triangle, mesh.origin(3 * triangle));
        let mut to = mesh.origin(edge + 1);
        loop {
            let (link, mut label) = (mesh.twins[edge as usize], 0);
            let [a, b] = [points[from as usize], points[to as usize]];
            if link & FIXED == 0 {
                let far = mesh.origin(previous(link));
                if in_circle(b, a, points[far as usize], point) > 0.0 {
                    self.triangles.try_push(link / 3)?;
                    self.stack.try_push(previous(link))?;
                    (edge, to) = (next(link), far);
                    continue;
                }
            } else if refuses([a, b]) {
                return Ok(Some(edge));
            } else {
                label = labels[edge as usize];
            }
            self.sides.try_push(Side { ends: [from, to], link, label })?;
            let Some(waiting) = self.stack.pop() else { return Ok(None) };
            (edge, from, to) = (waiting, to, mesh.origin(next(waiting)));
        }
    }

    /// Adds a vertex at the `point` whose cavity was last found. Returns the triangles round it.
    #[inline]
    pub fn fill(&mut self, target: &mut Constrained, point: DVec2) -> Result<&[u32], OutOfMemory> {
        let vertex = target.add_vertex(point)?;
        let Constrained { mesh, labels, .. } = target;
        let first_new = mesh.triangle_count() as u32;
        self.triangles.try_extend([first_new, first_new + 1].into_iter())?;
        for array in [&mut mesh.corners, &mut mesh.twins, &mut *labels] {
            array.extend_from_slice(&[0; 6]);
        }
        let mut before = first_new + 1;
        for (&triangle, &Side { ends: [from, to], link, label }) in
            self.triangles.iter().zip(&self.sides)
        {
            let edge = 3 * triangle;
            mesh.corners.as_chunks_mut().0[triangle as usize] = [from, to, vertex];
            mesh.twins[edge as usize] = link;
            mesh.join(edge + 2, 3 * before + 1);
            if link != OPEN {
                mesh.twins[(link & !FIXED) as usize] = edge | link & FIXED;
            }
            if link & FIXED != 0 {
                labels[edge as usize] = label;
            }
            before = triangle;
        }
        Ok(&self.triangles)
    }
}
