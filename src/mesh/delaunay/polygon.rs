//! Makes the triangles that a sweep has cut from a polygon constrained Delaunay.
//!
//! A sweep adds each triangle to the earlier ones with a new apex, so flipping can follow it as if
//! points were being inserted. Invariant: the triangles up to the current one are Delaunay among
//! themselves. If that takes too many flips, the mesh is [rebuilt](super::rebuild) instead.

use fearless_simd::dispatch;
use glam::DVec2;

use super::flip::{FLIPS_A_TRIANGLE, Retest, encircles, flip_everywhere, flip_from, quad};
use super::rebuild::rebuild;
use crate::base::memory::OutOfMemory;
use crate::base::simd::vector_level;
use crate::geometry::predicates::{in_circle, in_sloped_circle};
use crate::mesh::{TriangleMesh, previous};

/// Makes `mesh` Delaunay in a plane of this `slope`, given that each triangle's first corner is the
/// apex that it added to the triangles before it.
///
/// If the mesh `has_seams`, where two parts were filled separately and then joined, every edge is
/// tested afterwards.
#[inline]
pub fn make_delaunay(
    mesh: &mut TriangleMesh,
    points: &[DVec2],
    slope: DVec2,
    has_seams: bool,
    stack: &mut Vec<u32>,
) -> Result<(), OutOfMemory> {
    debug_assert_eq!(mesh.check_planar(points), Ok(()));
    let finished = dispatch!(vector_level(), _simd => if slope == DVec2::ZERO {
        flip_in_order(mesh, points, stack, in_circle)
    } else {
        flip_in_order(mesh, points, stack, #[inline(always)] |a, b, c, d| in_sloped_circle(a, b, c, d, slope))
    })?;
    if !finished && let Some(rebuilt) = rebuild(mesh, points, slope)? {
        *mesh = rebuilt;
    }
    if !finished || has_seams {
        flip_everywhere(mesh, stack, |mesh, edge, twin| {
            Ok(encircles(quad(mesh, edge, twin).map(|corner| points[corner]), slope))
        })?;
    }
    debug_assert_eq!(
        if slope == DVec2::ZERO { mesh.check_delaunay(points) } else { mesh.check_planar(points) },
        Ok(())
    );
    Ok(())
}

/// Returns false if it has stopped early, because rebuilding would cost less than going on.
#[inline(always)]
fn flip_in_order(
    mesh: &mut TriangleMesh,
    points: &[DVec2],
    stack: &mut Vec<u32>,
    in_circle: impl Fn(DVec2, DVec2, DVec2, DVec2) -> f64,
) -> Result<bool, OutOfMemory> {
    let mut flip_budget = 2 * mesh.triangle_count() as isize + 1000;
    stack.clear();
    for first in (1..mesh.triangle_count() as u32).map(|triangle| 3 * triangle) {
        let apex = points[mesh.origin(first) as usize];
        flip_from(
            mesh,
            first + 1,
            stack,
            Retest::FacingApex,
            #[inline(always)]
            |mesh, edge| {
                let twin = mesh.twins[edge as usize];
                let point = |edge| points[mesh.origin(edge) as usize];
                // Later triangles, and fixed and open links, all have higher numbers.
                let is_illegal = twin < first + 3
                    && in_circle(point(twin), point(edge), point(previous(twin)), apex) > 0.0;
                flip_budget -= isize::from(is_illegal);
                Ok(is_illegal.then_some(twin))
            },
        )?;
        flip_budget += FLIPS_A_TRIANGLE as isize;
        if flip_budget < 0 {
            return Ok(false);
        }
    }
    Ok(true)
}
