//! Triangulates faces that are not flat, so that a closed mesh stays closed in any pose.
//!
//! A bent face is judged as seen along its own normal. The first row that fits is taken:
//!
//! | In that view it is | Its triangles are |
//! |---|---|
//! | Simple, but with a hole outside its outline, and a neighbour | The view's, with the hole's turned over |
//! | A simple quad, once repeated points are dropped | Chosen by `quad` |
//! | Simple, and nearly flat, large or holed | The view's Delaunay triangles |
//! | Simple otherwise | The best in space, by `optimal_ring` |
//! | Crossed, with no neighbour, and the edges nearly meet | The view's, with new vertices at the crossings |
//! | Crossed otherwise, so folded | Made by `folded`, which keeps every edge |
//!
//! So a bent face never puts a vertex on an edge that another face has.

mod face;
mod folded;
pub mod optimal_ring;

use glam::DVec3;

use self::face::{FaceLoops, ProjectedTriangulation};
use self::folded::{Folded, append};
use self::optimal_ring::{Avoidance, MOST_CORNERS, OptimalRing};
use super::flat::FlatFaces;
use super::flatness::Form;
use super::job::{Job, few_crossings};
use super::polygons::Polygon;
use super::quad;
use super::{Error, Parents, Points, Triangulation};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};

/// Edges that cross in the view, and miss by at most this share of the face's size, really cross.
const MOST_MISS: f64 = 0.01;

/// The tangent of 1°. If no triangle of the view slopes more, choosing in space would gain nothing.
/// Benchmark row: "footprints, tilted, to the millimetre".
const NEARLY_FLAT: f64 = 0.017_455;

/// The scratch memory for bent faces.
#[derive(Debug, Default)]
pub struct BentFaces {
    face: FaceLoops,
    view: ProjectedTriangulation,
    optimal: OptimalRing,
}

impl_heap_size!(BentFaces: face, view, optimal);

impl BentFaces {
    /// Appends the triangles of `polygon`, which is bent, to `output`.
    #[inline(never)]
    pub fn triangulate(
        &mut self,
        job: &Job,
        polygon: Polygon,
        flat: &mut FlatFaces,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        let Self { face, view, optimal } = self;
        face.load(job.points, polygon)?;
        let corners = &face.corners[..];
        let is_one_ring =
            face.loop_sizes.len() == 1 && !face.revisits_a_point && job.options.fill_rule.fills(1);
        if let (true, &[a, b, c, d]) = (is_one_ring, corners)
            && let Some(Form::BentQuad(diagonal)) =
                quad::classify([a, b, c, d].map(|corner| corner.position), 0.0).form()
        {
            let triangles = diagonal.split([a, b, c, d].map(|corner| corner.vertex));
            return Ok(output.triangles.try_extend(triangles.into_iter())?);
        }

        let has_neighbour =
            || job.neighbours.map_or(Ok(false), |all| all.shares_an_edge(polygon.number));
        let mut fill_view =
            |limit| view.fill(corners, &face.loop_sizes, face.normal, job.options, limit, flat);
        // A face can have crossings by the square of its corners, and a folded face uses none. So they
        // are all found only if the face is too thin for any to be a fold.
        let has_view = fill_view(Some(few_crossings(corners.len())))?
            || face.thickness() <= MOST_MISS * face.size()
                && !has_neighbour()?
                && fill_view(job.crossing_limit)?;
        if has_view && view.is_simple() {
            let has_hole_outside = face.loop_sizes.len() > 1
                && view.reversed_loops(&face.loop_sizes)?.any(|range| face.is_clockwise(range));
            if has_hole_outside && has_neighbour()? {
                let mut folded = Folded { view, optimal, flat, triangles: &mut output.triangles };
                return Ok(folded.append_view(corners, &face.loop_sizes).map(drop)?);
            }
            if !is_one_ring || corners.len() > MOST_CORNERS || view.is_level_within(NEARLY_FLAT) {
                return Ok(append(&mut output.triangles, corners, &view.result.triangles)?);
            }
            let position = |corner: usize| corners[corner].position;
            optimal
                .fill(corners.len(), position, face.normal, Avoidance::KeepFacing, |_, _| false)?;
            return Ok(append(&mut output.triangles, corners, &optimal.triangles)?);
        }
        if has_view && view.widest_miss() <= MOST_MISS * face.size() && !has_neighbour()? {
            return Ok(append_with_crossings(face, &view.result, job.points, output)?);
        }
        Ok(Folded { view, optimal, flat, triangles: &mut output.triangles }.fill(face)?)
    }

    /// Appends triangles that keep each edge of `polygon` and have no new vertex, whatever its shape.
    #[cold]
    pub fn keep_whole(
        &mut self,
        points: Points,
        polygon: Polygon,
        flat: &mut FlatFaces,
        triangles: &mut Vec<[u32; 3]>,
    ) -> Result<(), OutOfMemory> {
        let Self { face, view, optimal } = self;
        face.load(points, polygon)?;
        Folded { view, optimal, flat, triangles }.fill(face)
    }
}

/// Appends the triangles of a view of `face`, and its crossings, each at the weighted sum of its parents.
fn append_with_crossings(
    face: &FaceLoops,
    view: &Triangulation,
    points: Points,
    output: &mut Triangulation,
) -> Result<(), OutOfMemory> {
    let first_new = output.next_point();
    let vertex = |place: u32| match face.corners.get(place as usize) {
        Some(corner) => corner.vertex,
        None => first_new + (place - view.first_point),
    };
    for parents in &view.parents {
        let parents = Parents { vertices: parents.vertices.map(vertex), ..*parents };
        let positions = parents.vertices.map(|parent| output.position(points, parent));
        let offsets =
            positions.iter().zip(parents.weights).map(|(&at, weight)| (at - positions[0]) * weight);
        output.add_point(positions[0] + offsets.sum::<DVec3>(), parents)?;
    }
    output.triangles.try_extend(view.triangles.iter().map(|places| places.map(vertex)))
}
