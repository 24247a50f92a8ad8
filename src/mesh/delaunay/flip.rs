//! From any triangulation of a polygon to the constrained Delaunay one, by Lawson's flips.

use crate::base::simd::vector_level;
use fearless_simd::dispatch;
use glam::DVec2;

use super::rebuild::rebuild;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::predicates::{in_circle, in_sloped_circle};
use crate::mesh::{TriangleMesh, next, previous};

/// A fresh start costs about as much as this many flips for each triangle.
pub const FLIPS_A_TRIANGLE: usize = 10;

/// The corners of the quad round `edge`: its two ends, its own apex, and the apex across it.
#[inline(always)]
pub fn quad(mesh: &TriangleMesh, edge: u32, twin: u32) -> [usize; 4] {
    [edge, twin, previous(edge), previous(twin)].map(|edge| mesh.origin(edge) as usize)
}

/// Whether the first three of `quad` have the fourth in their circle, in a plane of this `slope`.
#[inline(always)]
pub fn encircles([a, b, c, d]: [DVec2; 4], slope: DVec2) -> bool {
    (if slope == DVec2::ZERO { in_circle(a, b, c, d) } else { in_sloped_circle(a, b, c, d, slope) })
        > 0.0
}

/// Flips the edges on `stack`, and those that flipping disturbs, for as long as `wants_flip` says.
#[inline]
pub fn flip_all(
    mesh: &mut TriangleMesh,
    stack: &mut Vec<u32>,
    mut wants_flip: impl FnMut(&TriangleMesh, u32, u32) -> Result<bool, OutOfMemory>,
) -> Result<(), OutOfMemory> {
    while let Some(edge) = stack.pop() {
        if let Some(twin) = mesh.free_twin(edge)
            && wants_flip(mesh, edge, twin)?
        {
            mesh.flip(edge, twin);
            stack.try_extend([edge, next(edge), twin, next(twin)].into_iter())?;
        }
    }
    Ok(())
}

/// As [`flip_all`], starting from every edge.
#[inline]
pub fn flip_everywhere(
    mesh: &mut TriangleMesh,
    stack: &mut Vec<u32>,
    mut wants_flip: impl FnMut(&TriangleMesh, u32, u32) -> Result<bool, OutOfMemory>,
) -> Result<(), OutOfMemory> {
    stack.clear();
    for edge in 0..mesh.twins.len() as u32 {
        if mesh.twins[edge as usize] < edge {
            stack.try_push(edge)?;
            flip_all(mesh, stack, &mut wants_flip)?;
        }
    }
    Ok(())
}

/// Makes `mesh` Delaunay, given that each triangle's first corner is a point that was added to the
/// triangles before it. Then only the edges that face that point need a test, unless the
/// mesh `has_seams`, where two parts were filled separately and then joined.
#[inline]
pub fn make_delaunay(
    mesh: &mut TriangleMesh,
    points: &[DVec2],
    slope: DVec2,
    has_seams: bool,
    stack: &mut Vec<u32>,
) -> Result<(), OutOfMemory> {
    let finished = dispatch!(vector_level(), _simd => if slope == DVec2::ZERO {
        flip_in_order(mesh, points, stack, in_circle)
    } else {
        flip_in_order(mesh, points, stack, #[inline(always)] |a, b, c, d| in_sloped_circle(a, b, c, d, slope))
    })?;
    if finished && !has_seams {
        return Ok(());
    }
    if !finished && let Some(rebuilt) = rebuild(mesh, points, slope)? {
        *mesh = rebuilt;
    }
    flip_everywhere(mesh, stack, |mesh, edge, twin| {
        Ok(encircles(quad(mesh, edge, twin).map(|corner| points[corner]), slope))
    })
}

/// False if it has stopped, since flipping is costing more than a fresh start would.
#[inline(always)]
fn flip_in_order(
    mesh: &mut TriangleMesh,
    points: &[DVec2],
    stack: &mut Vec<u32>,
    in_circle: impl Fn(DVec2, DVec2, DVec2, DVec2) -> f64,
) -> Result<bool, OutOfMemory> {
    let mut allowance = 2 * mesh.triangle_count() as isize + 1000;
    stack.clear();
    for first in (1..mesh.triangle_count() as u32).map(|triangle| 3 * triangle) {
        let (apex, mut edge) = (points[mesh.origin(first) as usize], first + 1);
        loop {
            let twin = mesh.twins[edge as usize];
            if twin < first + 3 {
                let point = |edge| points[mesh.origin(edge) as usize];
                if in_circle(point(twin), point(edge), point(previous(twin)), apex) > 0.0 {
                    mesh.flip(edge, twin);
                    stack.try_push(next(twin))?;
                    allowance -= 1;
                    continue;
                }
            }
            let Some(waiting) = stack.pop() else { break };
            edge = waiting;
        }
        allowance += FLIPS_A_TRIANGLE as isize;
        if allowance < 0 {
            return Ok(false);
        }
    }
    Ok(true)
}
