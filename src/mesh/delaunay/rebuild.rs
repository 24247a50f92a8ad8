//! Triangulates a polygon again from its vertices, when making it Delaunay takes too many flips.
//!
//! Two dense chains that face each other can need quadratically many. The Delaunay mesh of the
//! vertices alone does not, and the polygon's edges are then forced into it. The result is only
//! offered if it is a sound mesh of the same region; otherwise the caller goes on flipping.

use glam::DVec2;

use super::constraint::{Constrained, Forced};
use super::insertion::Delaunay;
use super::rounds::deal_into_rounds;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::hilbert::{self, bounds};
use crate::geometry::predicates::orient;
use crate::mesh::{FIXED, OPEN, TriangleMesh, next};

/// The corners of a box round the polygon, which keep its vertices off the hull.
const FRAME: usize = 4;

/// Forcing edges may replace each triangle this many times over, before this too is given up.
const MOST_REPLACEMENTS: usize = 32;

/// Another triangulation of the region of `mesh`, nearly Delaunay in a plane of this `slope`.
pub fn rebuild(
    mesh: &TriangleMesh,
    points: &[DVec2],
    slope: DVec2,
) -> Result<Option<TriangleMesh>, OutOfMemory> {
    let mut ranks = memory::filled(OPEN, points.len())?;
    mesh.corners.iter().for_each(|&vertex| ranks[vertex as usize] = vertex);
    let mut used = memory::copied(&ranks)?;
    used.retain(|&vertex| vertex != OPEN);

    // Coordinates in the polygon's own plane. Without a slope they are the points themselves.
    let stretch = (1.0 + slope.x * slope.x).sqrt();
    let unfold = |point: DVec2| {
        DVec2::new(
            point.x * stretch + point.y * (slope.x * slope.y / stretch),
            point.y * ((1.0 + slope.length_squared()).sqrt() / stretch),
        )
    };
    let mut places = Vec::new();
    places.try_extend(used.iter().map(|&vertex| unfold(points[vertex as usize])))?;
    let order = deal_into_rounds(hilbert::order(&places)?)?;
    let (low, high) = bounds(places.iter().copied());
    let (low, high) =
        (low - 2.0 * (high - low).max_element(), high + 2.0 * (high - low).max_element());
    let mut sites = memory::copied(&[low, low.with_x(high.x), high, high.with_x(low.x)])?;
    sites.try_extend(order.iter().map(|&place| places[place as usize]))?;
    order
        .iter()
        .zip(FRAME as u32..)
        .for_each(|(&place, rank)| ranks[used[place as usize] as usize] = rank);

    let Some(delaunay) = Delaunay::of(sites, FRAME)?.filter(|made| made.repeats.is_empty()) else {
        return Ok(None);
    };
    let (whole, sites) = delaunay.into_parts();

    let boundary = || {
        let open = (0..mesh.twins.len() as u32).filter(|&edge| mesh.twins[edge as usize] == OPEN);
        open.map(|edge| mesh.ends(edge).map(|end| ranks[end as usize]))
    };
    let mut whole = Constrained::new(whole, sites)?;
    for [from, to] in boundary() {
        let reached = match whole.force(from, to, 0)? {
            Forced::Reached(vertex) => vertex,
            Forced::Overlaps(edge) => whole.mesh.origin(next(edge)),
            Forced::Crosses(_) => from,
        };
        if reached != to || whole.replaced > MOST_REPLACEMENTS * whole.points.len() {
            return Ok(None);
        }
    }
    let (mut is_inside, mut stack) = (memory::zeroed(whole.mesh.triangle_count())?, Vec::new());
    for seed in boundary().filter_map(|[from, to]| whole.edge(from, to)) {
        let enter = |triangle: u32| Ok(!std::mem::replace(&mut is_inside[triangle as usize], true));
        whole.mesh.flood(seed / 3, &mut stack, |_| false, enter)?;
    }
    whole.retain(|triangle| is_inside[triangle as usize])?;
    let mut inside = whole.mesh;
    if inside.triangle_count() != mesh.triangle_count() {
        return Ok(None);
    }
    // The two sides of a slit are open in `mesh`, and stay so.
    inside.twins.iter_mut().filter(|link| **link & FIXED != 0).for_each(|link| *link = OPEN);
    inside.corners.iter_mut().for_each(|rank| *rank = used[order[*rank as usize - FRAME] as usize]);

    // Unfolding rounds, which could have turned a sliver over.
    let is_upright = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| points[vertex as usize]);
        orient(a, b, c) > 0.0
    };
    Ok(inside.corners.as_chunks().0.iter().all(is_upright).then_some(inside))
}
