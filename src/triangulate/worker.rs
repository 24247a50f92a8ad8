//! One polygon after another, from corners to finished triangles.

use glam::{DVec2, DVec3};

use super::delaunay::make_delaunay;
use super::ears::Ears;
use super::outline::{NEW_VERTEX, Outline};
use super::points::with_reader;
use super::polygons::{Polygon, PolygonIter};
use super::refine::{self, Face, Refiner, is_kept};
use super::subdivide::Cut;
use super::sweep::{Brief, Chains, Linked, Plain, Tangle};
use super::{Error, Options, Parents, Points, Triangulation, lone_loop};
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
    fn brief(&self) -> Brief<'_> {
        Brief { options: self.options, hair: if self.flips { 0.0 } else { self.rounding } }
    }
}

/// Products of smaller coordinates underflow. Only a polygon far smaller than the others can have such.
const LEAST_MAGNITUDE: f64 = 1e-70;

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
        let is_plain = !job.flips && !job.refines;
        let reads_in_place = is_plain && job.plane.is_none() && !job.keeps_planes;
        for polygon in polygons {
            let Polygon { corners, loop_sizes, number } = polygon;
            let done = reads_in_place
                && loop_sizes.len() == 1
                && with_reader!(job.points, read => {
                    let vertex = |corner| corners.vertex(corner);
                    lone_loop::triangulate(corners.count(), #[inline(always)] |corner| read(vertex(corner)), vertex, &mut self.ears, &mut output.triangles)?
                });
            if !done {
                self.triangulate(job, polygon, is_plain, output)?;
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
        is_plain: bool,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        self.outline.flatten(job.points, polygon, job.plane)?;
        if job.keeps_planes {
            output.planes.try_push(self.outline.plane)?;
        }
        let Self { ears, outline, chains, linked, unlinked, flips, .. } = self;
        let brief = job.brief();
        linked.clear();
        unlinked.clear();
        let point = |corner: u32| outline.points[corner as usize].extend(0.0);
        if job.keeps_cuts && outline.may_hide_steps(polygon) {
            self.untangle(job, polygon, output)?;
        } else if outline.ends.len() == 1
            && lone_loop::triangulate(outline.points.len(), point, |corner| corner, ears, unlinked)?
        {
            lone_loop::link(unlinked, flips, &mut linked.mesh)?;
        } else if is_plain {
            let (triangles, start) = (&mut output.triangles, output.sources.len());
            if chains.prepare(outline)?
                && chains.sweep(
                    outline,
                    brief,
                    &mut Plain { triangles, vertices: &outline.vertices },
                )?
            {
                return Ok(());
            }
            triangles.truncate(start);
            self.untangle(job, polygon, output)?;
        } else if !(chains.prepare(outline)? && chains.sweep(outline, brief, linked)?) {
            self.untangle(job, polygon, output)?;
        }
        if job.flips {
            make_delaunay(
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
        if outline.points.iter().all(|point| point.abs().max_element() < LEAST_MAGNITUDE)
            && outline.points.iter().any(|&point| point != DVec2::ZERO)
        {
            return Err(Error::Unresolved { polygon: polygon.number });
        }
        tangle.sweep(outline, job.brief(), polygon.number, linked)?;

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
            reroute_steps(job, polygon, outline, &tangle.twins, &mut output.cuts)?;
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

/// Where a corner is hidden behind another that then stands for it, sends the neighbours' edges by way
/// of that one too, so that no gap opens. `twins` pairs the hidden points with those that are shown.
fn reroute_steps(
    job: &Job,
    polygon: Polygon,
    outline: &Outline,
    twins: &[(u32, u32)],
    cuts: &mut Vec<Cut>,
) -> Result<(), Error> {
    let mut steps = Vec::new();
    for &(hidden, shown) in twins {
        let [hidden, shown] = [hidden, shown].map(|point| outline.vertices[point as usize]);
        if (hidden as usize) < job.points.count() && job.points.get(hidden) != job.points.get(shown)
        {
            steps.try_push((hidden, shown))?;
        }
    }
    steps.sort_unstable();
    for edge in polygon.edges().take_while(|_| !steps.is_empty()) {
        let found = edge.map(|end| steps.binary_search_by_key(&end, |step| step.0));
        for shown in found
            .into_iter()
            .flatten()
            .map(|step| steps[step].1)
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
