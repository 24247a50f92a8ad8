//! One polygon after another, from corners to finished triangles.

use glam::{DVec2, DVec3};

use super::delaunay::make_delaunay;
use super::ears::Ears;
use super::outline::{NEW_VERTEX, Outline};
use super::points::with_reader;
use super::polygons::{Polygon, PolygonIter};
use super::refine::{self, Face, Refiner, is_kept};
use super::sweep::{Brief, Chains, Linked, Plain, Tangle};
use super::untangle::untangle;
use super::{Error, Options, Points, Triangulation, lone_loop};
use crate::geometry::plane::Plane;
use crate::memory::Grow;

/// What is to be done with each polygon.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub points: Points<'a>,
    pub options: &'a Options,
    pub plane: Option<Plane>,
    /// How far rounding may have put a point from where it was meant to be.
    pub rounding: f64,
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

    pub fn brief(&self) -> Brief<'_> {
        Brief { options: self.options, hair: if self.flips { 0.0 } else { self.rounding } }
    }
}

/// The scratch memory of one thread.
#[derive(Debug, Default)]
pub struct Worker {
    ears: Ears,
    outline: Outline,
    chains: Chains,
    tangle: Tangle,
    linked: Linked,
    /// The triangles of a lone loop, before they are linked.
    unlinked: Vec<[u32; 3]>,
    flips: Vec<u32>,
    heights: Vec<f64>,
    refinement: refine::Scratch,
}

impl Worker {
    /// Appends the triangles of `polygons` to `output`.
    pub fn run(
        &mut self,
        job: &Job,
        polygons: PolygonIter,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        output.triangles.try_reserve(polygons.corners_left())?;
        output.sources.try_reserve(polygons.corners_left())?;
        let reads_in_place = job.is_plain() && job.plane.is_none() && !job.keeps_planes;
        for polygon in polygons {
            let Polygon { corners, loop_sizes, number } = polygon;
            let done = reads_in_place
                && loop_sizes.len() == 1
                && with_reader!(job.points, read => {
                    let vertex = |corner| corners.vertex(corner);
                    lone_loop::triangulate(
                        corners.count(),
                        #[inline(always)]
                        |corner| read(vertex(corner)),
                        vertex,
                        &mut self.ears,
                        &mut output.triangles,
                    )?
                });
            if !done {
                self.triangulate(job, polygon, output)?;
            }
            job.options.admit(output.triangles.len())?;
            output.sources.try_pad(number, output.triangles.len() - output.sources.len())?;
        }
        Ok(())
    }

    #[inline(never)]
    fn triangulate(
        &mut self,
        job: &Job,
        polygon: Polygon,

        output: &mut Triangulation,
    ) -> Result<(), Error> {
        self.outline.flatten(job.points, polygon, job.plane)?;
        if job.keeps_planes {
            output.planes.try_push(self.outline.plane)?;
        }
        let Self { ears, outline, chains, tangle, linked, unlinked, flips, .. } = self;
        linked.clear();
        unlinked.clear();
        let point = |corner: u32| outline.points[corner as usize].extend(0.0);
        let is_done = if job.keeps_cuts && outline.may_hide_steps(polygon) {
            false
        } else if outline.ends.len() == 1
            && lone_loop::triangulate(outline.points.len(), point, |corner| corner, ears, unlinked)?
        {
            lone_loop::link(unlinked, flips, &mut linked.mesh)?;
            true
        } else if !chains.prepare(outline)? {
            false
        } else if job.is_plain() {
            let sink = &mut Plain { triangles: &mut output.triangles, vertices: &outline.vertices };
            if chains.sweep(outline, job.brief(), sink)? {
                return Ok(());
            }
            output.triangles.truncate(output.sources.len());
            false
        } else {
            chains.sweep(outline, job.brief(), linked)?
        };
        if !is_done {
            untangle(job, polygon, outline, tangle, linked, output)?;
        }
        if job.flips {
            make_delaunay(&mut linked.mesh, &outline.points, outline.plane.slope(), flips)?;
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
        let elsewhere = output.triangles.len();
        if outline.height.is_some() && outline.plane.slope() == DVec2::ZERO {
            let face = Face::<true> { outline, heights, output };
            return Refiner::new(&mut linked.mesh, face, job.options, refinement, elsewhere)
                .limit_length();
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
        Refiner::new(&mut linked.mesh, face, job.options, refinement, elsewhere).limit_length()
    }
}
