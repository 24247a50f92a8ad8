//! One polygon after another, from corners to finished triangles.

use glam::{DVec2, DVec3};

use super::crossings;
use super::fill::Fill;
use super::general_sweep::GeneralSweep;
use super::monotone_sweep::MonotoneSweep;
use super::outline::{NEW_VERTEX, Outline};
use super::points::with_reader;
use super::polygons::{Polygon, PolygonIter};
use super::refinement::Face;
use super::small::ears::EarClipper;
use super::small::{holed, single_ring};
use super::sweep::{ListSink, MeshSink, Sink, SweepOptions};
use super::{Error, Options, Points, Triangulation};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::geometry::predicates::orient;
use crate::mesh::delaunay::polygon::make_delaunay;
use crate::refine::{self, Refiner, is_kept};

/// What is to be done with each polygon.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub points: Points<'a>,
    pub options: &'a Options,
    pub plane: Option<Plane>,
    /// How far rounding may have put a point from where it was meant to be.
    pub rounding: f64,
    /// The same, as a fraction of the point's own coordinates.
    pub relative_rounding: f64,
    pub fill: Fill,
    /// Whether each polygon is made Delaunay.
    pub flips: bool,
    /// Whether each polygon is refined by itself.
    pub refines: bool,
    pub keeps_planes: bool,
    pub keeps_cuts: bool,
}

impl Job<'_> {
    fn is_plain(&self) -> bool {
        !self.flips && !self.refines
    }

    pub fn sweep_options(&self) -> SweepOptions {
        let sliver_tolerance = if self.flips { 0.0 } else { self.rounding };
        SweepOptions {
            fill: self.fill,
            triangle_limit: self.options.triangle_limit,
            relative_rounding: self.relative_rounding,
            sliver_tolerance,
            keeps_cuts: self.keeps_cuts,
        }
    }
}

/// The scratch memory of one thread.
#[derive(Debug, Default)]
pub struct Worker {
    ears: EarClipper,
    outline: Outline,
    monotone_sweep: MonotoneSweep,
    general_sweep: GeneralSweep,
    linked: MeshSink,
    /// The triangles of a lone loop, before they are linked.
    unlinked: Vec<[u32; 3]>,
    flips: Vec<u32>,
    heights: Vec<f64>,
    refinement: refine::Scratch,
}

impl_heap_size!(
    Worker: outline, monotone_sweep, general_sweep, linked, unlinked, flips, heights, refinement; ears
);

impl Worker {
    /// Appends the triangles of `polygons` to `output`.
    pub fn run(
        &mut self,
        job: &Job,
        mut polygons: PolygonIter,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        output.triangles.try_reserve(polygons.corners_left())?;
        output.sources.try_reserve(polygons.corners_left())?;
        let reads_in_place = job.is_plain() && job.plane.is_none() && !job.keeps_planes;
        loop {
            let next = match reads_in_place {
                true => {
                    with_reader!(job.points, read => self.take_single_rings(job, read, &mut polygons, output)?)
                }
                false => polygons.next(),
            };
            job.options.admit(output.triangles.len())?;
            let Some(polygon) = next else { return Ok(()) };
            if !(reads_in_place
                && holed::triangulate(
                    job.points,
                    job.fill,
                    polygon,
                    &mut self.ears,
                    &mut output.triangles,
                )?)
            {
                self.triangulate(job, polygon, reads_in_place, output)?;
            }
            output.credit(polygon.number)?;
        }
    }

    /// Triangulates `polygons` in place while they are lone loops, and returns the first that is not.
    ///
    /// The closures take copies: a borrowed polygon would go through memory, and stall.
    #[inline(never)]
    fn take_single_rings<'a>(
        &mut self,
        job: &Job,
        read: impl Fn(u32) -> DVec3 + Copy,
        polygons: &mut PolygonIter<'a>,
        output: &mut Triangulation,
    ) -> Result<Option<Polygon<'a>>, OutOfMemory> {
        for polygon in polygons {
            let (corners, start) = (polygon.corners, output.triangles.len());
            if polygon.loop_sizes.len() != 1
                || !single_ring::triangulate(
                    corners.count(),
                    #[inline(always)]
                    move |corner| read(corners.vertex(corner)),
                    #[inline(always)]
                    move |corner| corners.vertex(corner),
                    &mut self.ears,
                    &mut output.triangles,
                )?
            {
                return Ok(Some(polygon));
            }
            job.fill.keep_if_filled(job.points, &mut output.triangles, start);
            output.credit(polygon.number)?;
        }
        Ok(None)
    }

    /// Makes a mesh of the outline, if it is a lone loop of a kind that needs no sweep.
    #[inline(always)]
    fn fill_single_ring(&mut self, job: &Job, polygon: Polygon) -> Result<bool, OutOfMemory> {
        let Self { ears, outline, linked, unlinked, flips, .. } = self;
        let (points, count) = (&outline.points, outline.points.len());
        let point = |corner: u32| points[corner as usize].extend(0.0);
        unlinked.clear();
        if outline.ends.len() != 1
            || count == 0
            || points[0] == points[count - 1]
            || job.keeps_cuts && outline.may_have_merged_heights(polygon)
            || !single_ring::triangulate(count, point, |corner| corner, ears, unlinked)?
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

    /// Triangulates any `polygon`. If it `was_tried`, it is known not to be a tidy lone loop.
    #[inline(never)]
    fn triangulate(
        &mut self,
        job: &Job,
        polygon: Polygon,
        was_tried: bool,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        self.outline.flatten(job.points, polygon, job.plane)?;
        self.outline.drop_closing_point();
        self.linked.clear();
        let mut is_done = false;
        for is_tidy in [false, true] {
            let is_new =
                if is_tidy { self.outline.normalize(job.plane.is_some()) } else { !was_tried };
            is_done = is_new && self.fill_single_ring(job, polygon)?;
            if is_done {
                break;
            }
        }
        if job.keeps_planes {
            output.planes.try_push(self.outline.plane)?;
        }
        let Self { outline, monotone_sweep, general_sweep, linked, flips, .. } = self;
        let mut has_seams = false;
        if !(is_done || job.keeps_cuts && outline.may_have_merged_heights(polygon)) {
            monotone_sweep.prepare(outline)?;
            if job.is_plain() {
                let (earlier, triangles) = (output.triangles.len(), &mut output.triangles);
                let sink = &mut ListSink { triangles, earlier, vertices: &outline.vertices };
                if monotone_sweep.sweep(outline, job.sweep_options(), sink)? {
                    return Ok(());
                }
                sink.clear();
            } else {
                is_done = monotone_sweep.sweep(outline, job.sweep_options(), linked)?;
                has_seams = is_done && monotone_sweep.has_seams;
            }
        }
        if !is_done {
            crossings::triangulate(
                job.points,
                job.sweep_options(),
                polygon,
                outline,
                general_sweep,
                linked,
                output,
            )?;
        }
        if job.flips {
            make_delaunay(
                &mut linked.mesh,
                &outline.points,
                outline.plane.slope(),
                has_seams,
                flips,
            )?;
        }
        if job.refines {
            self.refine(job, output)?;
        }
        let (triangles, vertices) =
            (self.linked.mesh.corners.as_chunks().0, &self.outline.vertices);
        let named = |&[a, b, c]: &[u32; 3]| {
            [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
        };
        if job.refines && !triangles.iter().all(is_kept) {
            output.triangles.try_reserve(triangles.len())?;
            output.triangles.extend(triangles.iter().filter(|corners| is_kept(corners)).map(named));
        } else {
            output.triangles.try_extend(triangles.iter().map(named))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn refine(&mut self, job: &Job, output: &mut Triangulation) -> Result<(), Error> {
        let Self { outline, linked, heights, refinement, .. } = self;
        let (settings, length) =
            (job.options.refinement(output.triangles.len()), job.options.too_long());
        if outline.height.is_some() && outline.plane.slope() == DVec2::ZERO {
            let face = Face::<true> { outline, heights, output };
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
        let face = Face::<false> { outline, heights, output };
        Ok(Refiner::new(&mut linked.mesh, face, settings, refinement).limit_length(length)?)
    }
}
