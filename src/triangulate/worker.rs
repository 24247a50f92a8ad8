//! One polygon after another, from corners to finished triangles.

use glam::{DVec2, DVec3};

use super::delaunay::flip_in_order;
use super::outline::{NEW_VERTEX, Outline};
use super::polygons::{Polygon, PolygonIter};
use super::refine::{self, Face, Refiner, is_kept};
use super::subdivide::Cut;
use super::sweep::{Chains, Linked, Plain, Tangle};
use super::{Error, Options, Parents, Points, Swapping, Triangulation, ears};
use crate::geometry::plane::Plane;
use crate::memory::{Grow, OutOfMemory};
use crate::mesh::OPEN;

/// What is to be done with each polygon.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub points: Points<'a>,
    pub options: &'a Options,
    pub plane: Option<Plane>,
    /// Whether each polygon is refined by itself.
    pub refines: bool,
    pub keeps_planes: bool,
    pub keeps_cuts: bool,
}

/// The scratch memory of one thread.
#[derive(Debug, Default)]
pub struct Worker {
    outline: Outline,
    chains: Chains,
    tangle: Tangle,
    linked: Linked,
    flips: Vec<u32>,
    heights: Vec<f64>,
    refinement: refine::Scratch,
}

/// The labels of a small loop's corners in a mesh of its own.
const PLACES: [u32; ears::MOST_CORNERS] = {
    let (mut places, mut place) = ([0; ears::MOST_CORNERS], 0);
    while place < places.len() {
        places[place] = place as u32;
        place += 1;
    }
    places
};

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
        for polygon in polygons {
            self.triangulate(job, polygon, output)?;
            job.options.admit(output.triangles.len())?;
            output.sources.try_reserve(output.triangles.len() - output.sources.len())?;
            output.sources.resize(output.triangles.len(), polygon.number);
            if job.keeps_planes {
                output.planes.try_push(self.outline.plane)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn triangulate(
        &mut self,
        job: &Job,
        polygon: Polygon,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        self.outline.flatten(job.points, polygon, job.plane)?;
        let swaps = job.options.swapping != Swapping::None;
        if job.refines || swaps && self.outline.points.len() > 3 {
            if !self.try_linked(job)? {
                self.untangle(job, polygon, output)?;
            }
        } else if self.try_plain(job, &mut output.triangles)? {
            return Ok(());
        } else {
            self.untangle(job, polygon, output)?;
        }
        if swaps {
            flip_in_order(
                &mut self.linked.mesh,
                &self.outline.points,
                self.outline.plane.slope(),
                &mut self.flips,
            )?;
        }
        if job.refines {
            self.refine(job, output)?;
        }
        let (triangles, vertices) =
            (self.linked.mesh.corners.as_chunks().0, &self.outline.vertices);
        output.triangles.try_reserve(triangles.len())?;
        let kept = triangles.iter().filter(|corners| is_kept(corners));
        output
            .triangles
            .extend(kept.map(|corners| corners.map(|corner| vertices[corner as usize])));
        Ok(())
    }

    /// The number of triangles, if the outline is one loop that is small enough for ear clipping.
    #[inline(always)]
    fn small_loop(&mut self) -> Option<usize> {
        let Outline { points, vertices, ends, backwards, .. } = &mut self.outline;
        if ends.len() != 1 || !(3..=ears::MOST_CORNERS).contains(&points.len()) {
            return None;
        }
        if *backwards {
            points.reverse();
            vertices.reverse();
        }
        Some(points.len() - 2)
    }

    /// Triangulates straight into the result. False if the outline is tangled.
    #[inline(always)]
    fn try_plain(&mut self, job: &Job, triangles: &mut Vec<[u32; 3]>) -> Result<bool, OutOfMemory> {
        let start = triangles.len();
        if let Some(count) = self.small_loop() {
            triangles.try_reserve(count)?;
            triangles.resize(start + count, [0; 3]);
            if ears::clip(&self.outline.points, &self.outline.vertices, &mut triangles[start..]) {
                return Ok(true);
            }
            triangles.truncate(start);
        }
        let done = self.chains.prepare(&mut self.outline)?
            && self.chains.sweep(
                &self.outline,
                job.options.fill_rule,
                &mut Plain { triangles, vertices: &self.outline.vertices },
            )?;
        if !done {
            triangles.truncate(start);
        }
        Ok(done)
    }

    /// Triangulates into the worker's mesh. False if the outline is tangled.
    #[inline(always)]
    fn try_linked(&mut self, job: &Job) -> Result<bool, OutOfMemory> {
        if let Some(count) = self.small_loop() {
            let mesh = &mut self.linked.mesh;
            mesh.corners.try_refill(0, 3 * count)?;
            if ears::clip(
                &self.outline.points,
                &PLACES[..count + 2],
                mesh.corners.as_chunks_mut().0,
            ) {
                mesh.twins.try_refill(OPEN, 3 * count)?;
                ears::link(mesh);
                return Ok(true);
            }
        }
        self.linked.clear();
        Ok(self.chains.prepare(&mut self.outline)?
            && self.chains.sweep(&self.outline, job.options.fill_rule, &mut self.linked)?)
    }

    /// Triangulates any outline into the worker's mesh, and gives the crossings their indices.
    #[inline(never)]
    fn untangle(
        &mut self,
        job: &Job,
        polygon: Polygon,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        let Self { outline, tangle, linked, .. } = self;
        outline.restore(job.points, polygon);
        let corners = outline.points.len();
        tangle.sweep(outline, job.options, polygon.number, linked)?;

        let publish = |outline: &mut Outline, point: u32, output: &mut Triangulation| {
            if outline.vertices[point as usize] == NEW_VERTEX {
                let edges =
                    tangle.crossings[point as usize - corners].map(|edge| outline.edge(edge));
                let (position, parents) =
                    crossing(job.points, outline.plane, outline.points[point as usize], edges);
                outline.vertices[point as usize] = output.add_point(position, parents)?;
            }
            Ok::<_, Error>(outline.vertices[point as usize])
        };
        if !tangle.crossings.is_empty() {
            for &point in &linked.mesh.corners {
                publish(outline, point, output)?;
            }
        }
        if job.keeps_cuts {
            tangle.segments.for_each_cut(|edge, point| {
                let cut =
                    Cut::new(outline.edge(edge), publish(outline, point, output)?, polygon.number);
                Ok::<_, Error>(output.cuts.try_push(cut)?)
            })?;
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
