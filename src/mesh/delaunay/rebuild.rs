//! A fresh start for a polygon that would take too many flips to make Delaunay.
//!
//! Two dense chains that face each other can need quadratically many. The Delaunay mesh of the
//! vertices alone does not, and once the polygon's edges are forced into it little is left to flip.

use glam::DVec2;

use super::constraint::Constrained;
use super::insertion::Delaunay;
use super::rounds::{curve_order, deal_into_rounds};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::hilbert::bounds;
use crate::geometry::predicates::orient;
use crate::mesh::{OPEN, TriangleMesh, next};

/// The corners of a box round the polygon, which keep its vertices off the rim.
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
    let order = deal_into_rounds(curve_order(&places)?)?;
    let (low, high) = bounds(places.iter().copied());
    let (low, high) =
        (low - 2.0 * (high - low).max_element(), high + 2.0 * (high - low).max_element());
    let mut sites = memory::copied(&[low, low.with_x(high.x), high, high.with_x(low.x)])?;
    sites.try_extend(order.iter().map(|&place| places[place as usize]))?;
    order
        .iter()
        .zip(FRAME as u32..)
        .for_each(|(&place, rank)| ranks[used[place as usize] as usize] = rank);

    // That mesh is clockwise, so it is made in a mirror.
    let mirror = |sites: &mut Vec<DVec2>| sites.iter_mut().for_each(|site| site.x = -site.x);
    mirror(&mut sites);
    let Some(delaunay) = Delaunay::of(sites, FRAME)?.filter(|made| made.repeats.is_empty()) else {
        return Ok(None);
    };
    let (whole, mut sites) = delaunay.into_parts();
    mirror(&mut sites);

    let rim = || {
        let open = (0..mesh.twins.len() as u32).filter(|&edge| mesh.twins[edge as usize] == OPEN);
        open.map(|edge| [edge, next(edge)].map(|edge| ranks[mesh.origin(edge) as usize]))
    };
    let mut whole = Constrained::new(whole, &sites)?;
    for [from, to] in rim() {
        if !whole.insert(from, to)?
            || whole.mesh().triangle_count() > MOST_REPLACEMENTS * sites.len()
        {
            return Ok(None);
        }
    }
    let seeds = rim().filter_map(|[from, to]| whole.edge(from, to));
    let Some(mut inside) = enclosed(whole.mesh(), seeds, mesh.triangle_count())? else {
        return Ok(None);
    };
    inside.corners.iter_mut().for_each(|rank| *rank = used[order[*rank as usize - FRAME] as usize]);

    // Unfolding rounds, which could have turned a sliver over.
    let is_upright = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| points[vertex as usize]);
        orient(a, b, c) > 0.0
    };
    Ok(inside.corners.as_chunks().0.iter().all(is_upright).then_some(inside))
}

/// The triangles that can be reached from the edges `seeds` without crossing a fixed edge, if there
/// are `count` of them.
fn enclosed(
    whole: &TriangleMesh,
    seeds: impl Iterator<Item = u32>,
    count: usize,
) -> Result<Option<TriangleMesh>, OutOfMemory> {
    let (mut numbers, mut found, mut stack) =
        (memory::filled(OPEN, whole.triangle_count())?, Vec::new(), Vec::new());
    for seed in seeds {
        whole.flood(
            seed / 3,
            &mut stack,
            |_| false,
            |triangle| {
                let is_new = numbers[triangle as usize] == OPEN;
                if is_new {
                    numbers[triangle as usize] = found.len() as u32;
                    found.try_push(triangle)?;
                }
                Ok(is_new)
            },
        )?;
    }
    if found.len() != count {
        return Ok(None);
    }
    let mut inside = TriangleMesh::default();
    inside.reserve(count)?;
    for edge in found.into_iter().flat_map(|triangle| 3 * triangle..3 * triangle + 3) {
        inside.corners.push(whole.origin(edge));
        inside.twins.push(
            whole.free_twin(edge).map_or(OPEN, |twin| 3 * numbers[twin as usize / 3] + twin % 3),
        );
    }
    Ok(Some(inside))
}
