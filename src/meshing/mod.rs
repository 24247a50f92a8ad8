//! Meshes of terrains and plates: points, a region and breaklines, to a least angle and a largest area.
//!
//! ```
//! use trireme::meshing::{Breaklines, Options, mesh};
//! use trireme::triangulate::Polygons;
//!
//! // A square plot with a ridge across it.
//! let points =
//!     [[0., 0., 0.], [9., 0., 0.], [9., 9., 0.], [0., 9., 0.], [2., 3., 4.], [7., 4., 5.]];
//! let plot = Polygons::new(None, &[4], None)?;
//! let ridge = Breaklines::new(Some(&[4, 5]), &[2])?;
//! let options = Options { min_angle: 28.0, max_area: 1.0, ..Options::default() };
//!
//! let terrain = mesh(points[..].into(), Some(plot), ridge, &options)?;
//! assert!(terrain.triangles().len() >= 81);
//! // The plot has edges 0 to 3, so the ridge is edge 4.
//! assert!(terrain.source_edges().unwrap().contains(&4));
//! # Ok::<(), trireme::meshing::Error>(())
//! ```

mod edges;
mod error;
mod input;
mod limits;
mod output;
mod region;
mod spans;
mod view;

use glam::DVec2;

use self::edges::EdgeInserter;
pub use self::error::Error;
pub use self::input::{Breaklines, Options};
pub use self::limits::MAX_ANGLE;
use self::output::ResultBuilder;
use self::view::PlaneProjection;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::hilbert;
use crate::mesh::delaunay::insertion::Delaunay;
use crate::mesh::delaunay::rounds::{USUAL_EXTRAS, deal_into_rounds};
use crate::mesh::{OPEN, TriangleMesh};
use crate::refine::quality;
use crate::triangulate::{FillRule, NO_EDGE, Points, Polygons, Triangulation};

/// The constrained Delaunay mesh of `points`, in the one polygon of `region` or else in their convex
/// hull, that has the edges of the region and of `lines`, refined as `options` ask.
pub fn mesh(
    points: Points,
    region: Option<Polygons>,
    lines: Breaklines,
    options: &Options,
) -> Result<Triangulation, Error> {
    let polygon = input::validate(points, region, lines, options)?;
    let (view, sites) = PlaneProjection::of(points, options.normal)?;
    let Some((delaunay, mut indices)) = triangulate_points(sites)? else {
        return Ok(output::unconstrained(TriangleMesh::default(), &[], points)?);
    };
    // With nothing to insert or refine, the Delaunay mesh is the result, and needs no labels.
    if polygon.is_none() && lines.is_empty() && !options.refines() {
        options.admit(delaunay.mesh.triangle_count())?;
        give_repeats_the_lowest_index(&mut indices, &delaunay.repeats);
        return Ok(output::unconstrained(delaunay.mesh, &indices, points)?);
    }

    let vertices = vertex_of_each_point(&indices, &delaunay.repeats)?;
    give_repeats_the_lowest_index(&mut indices, &delaunay.repeats);
    let hull = if polygon.is_none() { hull_edges(&delaunay.mesh)? } else { Vec::new() };
    let mut inserter = EdgeInserter::new(delaunay, options.limit())?;
    let at = |ends: [u32; 2]| ends.map(|point| vertices[point as usize]);
    for ends in hull {
        inserter.insert(ends, NO_EDGE, 1)?;
    }
    for (ends, source) in polygon.iter().flat_map(|polygon| polygon.edges()).zip(0..) {
        inserter.insert(at(ends), source, 1)?;
    }
    let corner_count = polygon.map_or(0, |polygon| polygon.corners.count() as u32);
    for (ends, place) in lines.edges() {
        inserter.insert(at(ends), corner_count + place, 0)?;
    }
    inserter.insert_crossing_spans()?;
    let rule = if polygon.is_some() { options.fill_rule } else { FillRule::NonZero };
    if options.refines() {
        inserter.remove_slivers(rule, options.keep_boundary)?;
    }
    let (mut constrained, spans, crossings) = inserter.finish();

    region::keep_filled(&mut constrained, &spans, rule)?;
    options.admit(constrained.mesh.triangle_count())?;
    let added = match options.refines() {
        true => quality::refine(&mut constrained, options.criteria(&view))?,
        false => Vec::new(),
    };
    Ok(ResultBuilder::new(points, &view, constrained, indices)
        .finish(&spans, &crossings, &added)?)
}

/// The Delaunay mesh of `sites`, unless they are all on a line, and the index of each of its vertices.
fn triangulate_points(sites: Vec<DVec2>) -> Result<Option<(Delaunay, Vec<u32>)>, OutOfMemory> {
    let order = deal_into_rounds(hilbert::order(&sites)?)?;
    let mut ordered = memory::with_capacity(sites.len() + USUAL_EXTRAS)?;
    ordered.extend(order.iter().map(|&index| sites[index as usize]));
    drop(sites);
    Ok(Delaunay::of(ordered, 0)?.map(|delaunay| (delaunay, order)))
}

/// The inverse of `indices`, in which points that coincide share the vertex that is in the mesh.
fn vertex_of_each_point(indices: &[u32], repeats: &[(u32, u32)]) -> Result<Vec<u32>, OutOfMemory> {
    let mut vertices = memory::zeroed(indices.len())?;
    indices.iter().zip(0..).for_each(|(&index, vertex)| vertices[index as usize] = vertex);
    repeats
        .iter()
        .for_each(|&(repeat, present)| vertices[indices[repeat as usize] as usize] = present);
    Ok(vertices)
}

/// Makes each vertex at which points coincide stand for the first of them.
fn give_repeats_the_lowest_index(indices: &mut [u32], repeats: &[(u32, u32)]) {
    for &(repeat, present) in repeats {
        indices[present as usize] = indices[present as usize].min(indices[repeat as usize]);
    }
}

/// The ends of the open edges.
fn hull_edges(mesh: &TriangleMesh) -> Result<Vec<[u32; 2]>, OutOfMemory> {
    let mut edges = Vec::new();
    for (edge, _) in (0..).zip(&mesh.twins).filter(|&(_, &link)| link == OPEN) {
        edges.try_push(mesh.ends(edge))?;
    }
    Ok(edges)
}
