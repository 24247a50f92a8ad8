//! Runs the general sweep on one polygon, and records what it did in the caller's terms.
//!
//! Each crossing that a triangle uses becomes a new point of the result, with its parents. If polygons
//! may share edges, each vertex that was put on an edge is recorded as a cut, so that the edge's other
//! faces can be given it too.

use glam::{DVec2, DVec3};

use super::general_sweep::{GeneralSweep, flushed};
use super::outline::{NEW_VERTEX, Outline};
use super::output::Cut;
use super::polygons::{Polygon, Polygons};
use super::sweep::{MeshSink, SweepOptions};
use super::{Error, Parents, Points, Triangulation};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::sort_compactly;
use crate::geometry::plane::Plane;

/// A polygon whose coordinates are all smaller than this is refused, as their products underflow.
/// Input is scaled beforehand, so only one that is far smaller than the others can be.
const MIN_MAGNITUDE: f64 = 1e-70;

/// Triangulates `outline`, which is `polygon` projected, into the mesh of `linked`, and adds its crossings
/// to `output`.
#[inline(never)]
pub fn triangulate(
    points: Points,
    settings: SweepOptions,
    polygon: Polygon,
    outline: &mut Outline,
    general_sweep: &mut GeneralSweep,
    linked: &mut MeshSink,
    output: &mut Triangulation,
) -> Result<(), Error> {
    // Earlier attempts may have merged or appended corners, and crossings name edges as they were given.
    outline.restore(points, polygon);
    let corners = outline.points.len();
    if outline.points.iter().all(|point| point.abs().max_element() < MIN_MAGNITUDE)
        && outline.points.iter().any(|&point| point != DVec2::ZERO)
    {
        return Err(Error::Unresolved { polygon: polygon.number });
    }
    // Coordinates so small that their products would underflow become 0.
    outline.points.iter_mut().for_each(|point| *point = flushed(*point));
    general_sweep.sweep(outline, settings, polygon.number, linked)?;

    if !general_sweep.crossings.is_empty() {
        for &point in linked.mesh.corners.iter().filter(|&&point| point as usize >= corners) {
            vertex_at(point, points, outline, general_sweep, output)?;
        }
    }
    Ok(())
}

/// Records in `output` each vertex that [`triangulate`] has just put on an edge of `polygon`.
///
/// `polygons` is the whole request, if the cuts are wanted only to pass on to neighbours. The cuts of an
/// edge that no other polygon has may then be left out.
#[inline(never)]
pub fn record_cuts(
    points: Points,
    polygons: Option<&Polygons>,
    polygon: Polygon,
    outline: &mut Outline,
    general_sweep: &GeneralSweep,
    output: &mut Triangulation,
) -> Result<(), Error> {
    // When n edges overlap they have about n² cuts. It then pays to keep only those that another
    // polygon needs.
    let is_needed = match polygons {
        Some(polygons) if general_sweep.segments.count_cuts()? > 8 * polygons.corner_count() => {
            Some(shared_edges(polygons, polygon)?)
        }
        _ => None,
    };
    let is_needed = |edge: u32| is_needed.as_ref().is_none_or(|edges| edges[edge as usize]);
    general_sweep.segments.for_each_cut(is_needed, |edge, point| {
        let vertex = vertex_at(point, points, outline, general_sweep, output)?;
        Ok::<_, Error>(output.cuts.try_push(Cut::new(
            outline.edge(edge),
            vertex,
            polygon.number,
        ))?)
    })?;
    reroute_through_merged_vertices(
        points,
        polygon,
        outline,
        &general_sweep.duplicates,
        &mut output.cuts,
    )
}

/// The result's index for the outline's `point`. A crossing is added to `output` when first asked for.
fn vertex_at(
    point: u32,
    points: Points,
    outline: &mut Outline,
    general_sweep: &GeneralSweep,
    output: &mut Triangulation,
) -> Result<u32, Error> {
    let point = point as usize;
    if outline.vertices[point] == NEW_VERTEX {
        let corners = outline.points.len() - general_sweep.crossings.len();
        let edges = general_sweep.crossings[point - corners].map(|edge| outline.edge(edge));
        let (position, parents) = crossing(points, outline.plane, outline.points[point], edges);
        outline.vertices[point] = output.add_point(position, parents)?;
    }
    Ok(outline.vertices[point])
}

/// For each edge of `polygon`, whether another of `polygons` has an edge between the same vertices.
fn shared_edges(polygons: &Polygons, polygon: Polygon) -> Result<Vec<bool>, OutOfMemory> {
    let key = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let mut own = memory::with_capacity(polygon.corners.count())?;
    own.extend(polygon.edges().map(|edge| (key(edge), false)));
    sort_compactly(&mut own);
    own.dedup();
    let find =
        |own: &[([u32; 2], bool)], edge| own.binary_search_by_key(&key(edge), |entry| entry.0);
    for other in polygons.iter().filter(|other| other.number != polygon.number) {
        for edge in other.edges() {
            if let Ok(found) = find(&own, edge) {
                own[found].1 = true;
            }
        }
    }
    let mut is_shared = memory::with_capacity(polygon.corners.count())?;
    is_shared.extend(polygon.edges().map(|edge| find(&own, edge).is_ok_and(|found| own[found].1)));
    Ok(is_shared)
}

/// Two corners may project to one point but differ in height. The triangles use only one of them,
/// so this cuts the edges of the other at that one, and the neighbouring faces then leave no gap.
/// `duplicates` pairs each corner that is left out with the one that is used.
fn reroute_through_merged_vertices(
    points: Points,
    polygon: Polygon,
    outline: &Outline,
    duplicates: &[(u32, u32)],
    cuts: &mut Vec<Cut>,
) -> Result<(), Error> {
    let mut merged = Vec::new();
    for &(hidden, shown) in duplicates {
        let [hidden, shown] = [hidden, shown].map(|point| outline.vertices[point as usize]);
        if (hidden as usize) < points.count() && points.get(hidden) != points.get(shown) {
            merged.try_push((hidden, shown))?;
        }
    }
    sort_compactly(&mut merged);
    for edge in polygon.edges().take_while(|_| !merged.is_empty()) {
        let found = edge.map(|end| merged.binary_search_by_key(&end, |pair| pair.0));
        for shown in found
            .into_iter()
            .flatten()
            .map(|pair| merged[pair].1)
            .filter(|shown| !edge.contains(shown))
        {
            cuts.try_push(Cut::new(edge, shown, polygon.number))?;
        }
    }
    Ok(())
}

/// The position and parents of the point that is at `place` in `plane`, where two `edges` cross.
fn crossing(points: Points, plane: Plane, place: DVec2, edges: [[u32; 2]; 2]) -> (DVec3, Parents) {
    let [(one, height), (other, other_height)] = edges.map(|ends| {
        let [from, to] = ends.map(|end| points.get(end));
        let along = plane.project(to - from);
        let part =
            (along.dot(place - plane.project(from)) / along.length_squared()).clamp(0.0, 1.0);
        (part, (from + (to - from) * part)[plane.dropped_axis()])
    });
    let ([[a, b], [c, d]], weights) =
        (edges, [1.0 - one, one, 1.0 - other, other].map(|weight| weight / 2.0));
    (plane.lift(place, (height + other_height) / 2.0), Parents { vertices: [a, b, c, d], weights })
}
