//! Triangulates one loop without a sweep, if it is small and simple, or convex.
//!
//! The triangles wind as the loop does. Read backward, they are ears in the order in which they could be
//! clipped, each starting at its tip; [`link`] relies on that.
//!
//! Benchmark rows: "quads" for the cases of three and four corners (2.3 times as fast as clipping), and
//! "discs" (2.8) and "circle" (2.3 times as fast as the sweep) for convex loops.

use glam::DVec3;

use super::ears::{self, EarClipper};
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::geometry::predicates::{orient, sliver_area, turns_left_by};
use crate::mesh::{OPEN, TriangleMesh};
use crate::triangulate::FillRule;
use crate::triangulate::outline::without_closing_point;
use crate::triangulate::quad::is_normal_noise;

/// Loops with fewer corners fit one vector, where clipping ears costs less than a test for convexity.
const MIN_CONVEX: usize = 17;

/// Appends the triangles of a loop of `count` corners. `point` gives a corner's position, and
/// `label` the index that triangles use for it. No triangle is as thin as `rounding`, unless the loop
/// is one. Returns false, having appended nothing, if the loop needs a sweep.
#[inline(always)]
pub fn triangulate(
    count: usize,
    point: impl Fn(u32) -> DVec3 + Copy,
    label: impl Fn(u32) -> u32 + Copy,
    rounding: f64,
    ears: &mut EarClipper,
    triangles: &mut Vec<[u32; 3]>,
) -> Result<bool, OutOfMemory> {
    let start = triangles.len();
    if count < 3 {
        return Ok(false);
    }
    let (count, first) = without_closing_point(0..count as u32, point, label);
    let count = count.len();
    let relabel = move |corner| if corner == 0 { first } else { label(corner) };
    triangles.try_reserve(ears::MOST_CORNERS)?;
    match count {
        3 => keep_triangle(&[point(0), point(1), point(2)], [first, label(1), label(2)], triangles),
        4 => {
            let corners = [point(0), point(1), point(2), point(3)];
            split_quad(&corners, &[first, label(1), label(2), label(3)], rounding, triangles);
        }
        MIN_CONVEX.. if is_convex(count as u32, point, rounding) => {
            triangles.try_reserve(count)?;
            fill_convex(count as u32, relabel, triangles);
        }
        5..=ears::MOST_CORNERS => {
            ears.start(point(0), rounding);
            ears.add_loop(0..count as u32, point, label, first);
            ears.clip(FillRule::EvenOdd, triangles);
        }
        _ => {}
    }
    Ok(triangles.len() > start)
}

/// Appends a triangle with these `labels`, if its corners are not on one line.
#[inline(never)]
fn keep_triangle(&[a, b, c]: &[DVec3; 3], labels: [u32; 3], triangles: &mut Vec<[u32; 3]>) {
    let plane = Plane::facing((b - a).cross(c - a));
    if orient(plane.project(a), plane.project(b), plane.project(c)) > 0.0 {
        triangles.push(labels);
    }
}

/// Appends the two triangles of a quad, given its corners and their labels, if it has a clear diagonal.
#[inline(never)]
fn split_quad(
    &[a, b, c, d]: &[DVec3; 4],
    &[i, j, k, l]: &[u32; 4],
    rounding: f64,
    triangles: &mut Vec<[u32; 3]>,
) {
    let normal = (c - a).cross(d - b);
    if is_normal_noise(normal.length_squared(), [a.distance_squared(c), b.distance_squared(d)]) {
        return;
    }
    let plane = Plane::facing(normal);
    let [a, b, c, d] = [plane.project(a), plane.project(b), plane.project(c), plane.project(d)];
    // Refuse a diagonal that makes one triangle a sliver, as it does beside a corner that
    // only rounding has taken off a straight side.
    let sliver = sliver_area(rounding, (a - c).abs().max((b - d).abs()).element_sum());
    let are_balanced =
        |one: f64, other: f64| one > 1e-4 * other + sliver && other > 1e-4 * one + sliver;
    if are_balanced(orient(a, b, c), orient(c, d, a)) {
        triangles.extend_from_slice(&[[i, j, k], [l, i, k]]);
    } else if are_balanced(orient(b, c, d), orient(d, a, b)) {
        triangles.extend_from_slice(&[[j, k, l], [i, j, l]]);
    }
}

/// Whether the loop turns clearly the same way at every corner, and goes round once.
#[inline(never)]
fn is_convex(count: u32, point: impl Fn(u32) -> DVec3, rounding: f64) -> bool {
    let normal = (point(count / 3) - point(0)).cross(point(count / 3 * 2) - point(0));
    let (plane, corners) = (Plane::facing(normal), f64::from(count));
    // A straight side that rounding has bent must not count, or its middle would tip a sliver.
    // A regular polygon turns about a hundred times as much as this.
    let least_turn = normal.abs().max_element() * (1.0 / (corners * corners * corners)).min(1e-5);
    let point = |corner| plane.project(point(corner));
    let (mut a, mut b, mut reversals) = (point(count - 2), point(count - 1), 0);
    // Each turn is less than half a circle, so no change from left to right can be missed.
    let mut was_rightwards = a.x < b.x;
    for c in (0..count).map(point) {
        if !turns_left_by(a, b, c, least_turn + rounding * (c - a).abs().element_sum()) {
            return false;
        }
        reversals += u32::from(std::mem::replace(&mut was_rightwards, b.x < c.x) != was_rightwards);
        (a, b) = (b, c);
    }
    reversals == 2
}

/// Triangulates a convex loop by halving its arcs again and again. Unlike a fan, that gives no
/// vertex many edges, and leaves Delaunay flips little to do.
#[inline(never)]
fn fill_convex(count: u32, label: impl Fn(u32) -> u32, triangles: &mut Vec<[u32; 3]>) {
    for step in (0..(count - 1).ilog2()).rev().map(|level| 1 << level) {
        let tips = (0..(count - step).div_ceil(2 * step)).map(|rank| (2 * rank + 1) * step);
        triangles.extend(tips.map(|tip| {
            [label(tip), label(if tip + step < count { tip + step } else { 0 }), label(tip - step)]
        }));
    }
}

/// Builds `mesh`, with its twins, from `triangles` that [`triangulate`] made with the labels 0, 1,
/// 2, ... `across` is scratch memory.
#[inline]
pub fn link(
    triangles: &[[u32; 3]],
    across: &mut Vec<u32>,
    mesh: &mut TriangleMesh,
) -> Result<(), OutOfMemory> {
    mesh.corners.clear();
    mesh.corners.try_extend(triangles.as_flattened().iter().copied())?;
    mesh.twins.try_refill(OPEN, mesh.corners.len())?;
    // Clip the ears again. For each corner, `across` holds the half-edge on the far side of the
    // edge that now leaves it.
    across.clear();
    across.try_pad(OPEN, triangles.len() + 2)?;
    for (triangle, corners) in triangles.iter().enumerate().rev() {
        let (first, [tip, after, before]) =
            (3 * triangle as u32, corners.map(|corner| corner as usize));
        let base = if first == 0 { across[after] } else { OPEN };
        for (edge, twin) in [(first, across[tip]), (first + 1, base), (first + 2, across[before])] {
            if twin != OPEN {
                mesh.join(edge, twin);
            }
        }
        across[before] = first + 1;
    }
    Ok(())
}
