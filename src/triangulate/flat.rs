//! Triangulates one flat polygon, by the first of these ways that can prove its own result:
//!
//! 1. `small`, for one loop that is small and simple, or convex;
//! 2. `monotone_sweep`, for loops that do not cross;
//! 3. `general_sweep`, for anything.
//!
//! It then makes the triangles Delaunay and refines them, if the job asks for that.

use glam::{DVec2, DVec3};

use super::general_sweep::GeneralSweep;
use super::job::{Diagonals, Job, NextStep};
use super::monotone_sweep::MonotoneSweep;
use super::outline::{NEW_VERTEX, Outline};
use super::polygons::Polygon;
use super::refinement::SeparatePolygon;
use super::small::ears::EarClipper;
use super::small::single_ring;
use super::sweep::{ListSink, MeshSink, Sink};
use super::{Error, Triangulation, crossings};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::geometry::predicates::orient;
use crate::mesh::delaunay::polygon::make_delaunay;
use crate::refine::{self, Refiner, is_kept};

/// The scratch memory for flat polygons.
#[derive(Debug, Default)]
pub struct FlatFaces {
    pub ears: EarClipper,
    outline: Outline,
    monotone_sweep: MonotoneSweep,
    general_sweep: GeneralSweep,
    /// The polygon's triangles, whose corners are places in `outline`.
    linked: MeshSink,
    /// The triangles of a single ring, before they are linked.
    unlinked: Vec<[u32; 3]>,
    flips: Vec<u32>,
    /// The dropped coordinate of each point of `outline`, while it is refined.
    heights: Vec<f64>,
    refinement: refine::Scratch,
}

impl_heap_size!(
    FlatFaces: outline, monotone_sweep, general_sweep, linked, unlinked, flips, heights, refinement; ears
);

/// Where a way of triangulating has left its triangles.
#[derive(PartialEq)]
enum Filled {
    /// In the output, finished.
    Output,
    /// In `linked`, each after the triangle that its base lies on.
    InOrder,
    /// In `linked`, in parts that were filled separately and then joined.
    WithSeams,
}

impl FlatFaces {
    /// The plane of the last polygon, in which its triangles are counter-clockwise.
    pub fn plane(&self) -> Plane {
        self.outline.plane
    }

    /// Appends the triangles of `polygon` to `output`.
    #[inline(never)]
    pub fn triangulate(
        &mut self,
        job: &Job,
        polygon: Polygon,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        self.outline.flatten(job.points, polygon, job.plane)?;
        self.outline.drop_closing_point();
        self.linked.clear();
        let filled = if self.by_single_ring(job, polygon)? {
            Filled::InOrder
        } else if let Some(filled) = self.by_monotone_sweep(job, polygon, output)? {
            filled
        } else {
            let Self { outline, general_sweep, linked, .. } = self;
            crossings::triangulate(
                job.points,
                job.sweep_options(),
                polygon,
                outline,
                general_sweep,
                linked,
                output,
            )?;
            if job.keeps_cuts() {
                crossings::record_cuts(
                    job.points,
                    job.cuts_are_for,
                    polygon,
                    outline,
                    general_sweep,
                    output,
                )?;
            }
            Filled::InOrder
        };
        if filled == Filled::Output {
            return Ok(());
        }
        if job.diagonals == Diagonals::Delaunay {
            let Self { outline, linked, flips, .. } = self;
            let has_seams = filled == Filled::WithSeams;
            make_delaunay(
                &mut linked.mesh,
                &outline.points,
                outline.plane.slope(),
                has_seams,
                flips,
            )?;
        }
        if job.next_step == NextStep::RefineAlone {
            self.refine(job, output)?;
        }
        Ok(self.publish(job, output)?)
    }

    /// Fills `linked` if the polygon is one loop that needs no sweep, as it is or once it is tidied.
    /// If not, the outline is left tidied and oriented for the sweeps.
    #[inline(always)]
    fn by_single_ring(&mut self, job: &Job, polygon: Polygon) -> Result<bool, OutOfMemory> {
        // A job that reads polygons in place has tried the loop as it is.
        if !job.reads_in_place() && self.fill_single_ring(job, polygon)? {
            return Ok(true);
        }
        Ok(self.outline.normalize(job.plane.is_some()) && self.fill_single_ring(job, polygon)?)
    }

    fn fill_single_ring(&mut self, job: &Job, polygon: Polygon) -> Result<bool, OutOfMemory> {
        let Self { ears, outline, linked, unlinked, flips, .. } = self;
        let (points, count) = (&outline.points, outline.points.len());
        let point = |corner: u32| points[corner as usize].extend(0.0);
        unlinked.clear();
        if outline.ends.len() != 1
            || count == 0
            || points[0] == points[count - 1]
            || job.keeps_cuts() && outline.may_have_merged_heights(polygon)
            || !single_ring::triangulate(
                count,
                point,
                |corner| corner,
                job.sliver_tolerance(),
                ears,
                unlinked,
            )?
        {
            return Ok(false);
        }
        let [a, b, c] = unlinked[0].map(|corner| points[corner as usize]);
        if orient(a, b, c) < 0.0 {
            if job.plane.is_some() {
                return Ok(false);
            }
            outline.mirror();
        }
        if !job.fill.in_plane_of(outline).fills(1) {
            unlinked.clear();
        }
        single_ring::link(unlinked, flips, &mut linked.mesh).map(|()| true)
    }

    /// `None` if the loops cross, or if they touch in a way that other polygons must hear of.
    fn by_monotone_sweep(
        &mut self,
        job: &Job,
        polygon: Polygon,
        output: &mut Triangulation,
    ) -> Result<Option<Filled>, Error> {
        let Self { outline, monotone_sweep, linked, .. } = self;
        if job.keeps_cuts() && outline.may_have_merged_heights(polygon) {
            return Ok(None);
        }
        monotone_sweep.prepare(outline)?;
        if !job.is_plain() {
            let is_done = monotone_sweep.sweep(outline, job.sweep_options(), linked)?;
            let filled = if monotone_sweep.has_seams { Filled::WithSeams } else { Filled::InOrder };
            return Ok(is_done.then_some(filled));
        }
        let (earlier, triangles) = (output.triangles.len(), &mut output.triangles);
        let sink = &mut ListSink { triangles, earlier, vertices: &outline.vertices };
        if monotone_sweep.sweep(outline, job.sweep_options(), sink)? {
            return Ok(Some(Filled::Output));
        }
        sink.clear();
        Ok(None)
    }

    /// Appends the triangles of `linked` to `output`, under the caller's indices.
    fn publish(&self, job: &Job, output: &mut Triangulation) -> Result<(), OutOfMemory> {
        let (triangles, vertices) =
            (self.linked.mesh.corners.as_chunks().0, &self.outline.vertices);
        let named = |&[a, b, c]: &[u32; 3]| {
            [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
        };
        if job.next_step == NextStep::RefineAlone && !triangles.iter().all(is_kept) {
            output.triangles.try_reserve(triangles.len())?;
            output.triangles.extend(triangles.iter().filter(|corners| is_kept(corners)).map(named));
            return Ok(());
        }
        output.triangles.try_extend(triangles.iter().map(named))
    }

    /// Halves the edges of `linked` to the length limit.
    #[inline(never)]
    fn refine(&mut self, job: &Job, output: &mut Triangulation) -> Result<(), Error> {
        let Self { outline, linked, heights, refinement, .. } = self;
        let (settings, length) =
            (job.options.refinement(output.triangles.len()), job.options.too_long());
        if outline.height.is_some() && outline.plane.slope() == DVec2::ZERO {
            let face = SeparatePolygon::<true> { outline, heights, output };
            return Ok(
                Refiner::new(&mut linked.mesh, face, settings, refinement).limit_length(length)?
            );
        }
        let position = |vertex: u32| match vertex {
            NEW_VERTEX => DVec3::ZERO,
            _ => output.position(job.points, vertex),
        };
        heights.clear();
        heights.try_extend(
            outline.vertices.iter().map(|&vertex| position(vertex)[outline.plane.dropped_axis()]),
        )?;
        let face = SeparatePolygon::<false> { outline, heights, output };
        Ok(Refiner::new(&mut linked.mesh, face, settings, refinement).limit_length(length)?)
    }
}
