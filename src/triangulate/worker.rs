//! Takes polygons one after another, and sends each to the first way that fits it:
//!
//! | Polygon | Way |
//! |---|---|
//! | A quad in space, when any triangles will do | The diagonal that `quad` chooses |
//! | One small loop in a batch, when any triangles will do | `small::ears::window`, side by side with others |
//! | Small or convex, when any triangles will do | `small`, which reads the caller's points in place |
//! | A quad that is not flat | The diagonal that `quad` chooses |
//! | Any other that is not flat | `bent` |
//! | Any other | `flat` |

use glam::DVec3;

use super::bent::BentFaces;
use super::flat::FlatFaces;
use super::flatness::{Diagonal, Form};
use super::job::{Job, NextStep};
use super::points::{inlined, with_reader};
use super::polygons::{Corners, Polygon, PolygonIter};
use super::quad::{LANES, QuadLanes};
use super::small::ears::window::Window;
use super::small::ears::{Clipping, EarClipper};
use super::small::{holed, single_ring};
use super::{Error, Points, Triangulation};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};

/// The scratch memory of one thread.
#[derive(Debug, Default)]
pub struct Worker {
    flat: FlatFaces,
    bent: BentFaces,
    window: Window,
}

impl_heap_size!(Worker: flat, bent, window);

impl Worker {
    /// Appends the triangles of `polygons` to `output`.
    pub fn run(
        &mut self,
        job: &Job,
        mut polygons: PolygonIter,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        if polygons.len() > 1 {
            output.reserve_for(&polygons)?;
        }
        self.window.clear();
        loop {
            let next = match job.reads_in_place() {
                true => {
                    with_reader!(job.points, read => self.take_single_rings(job, read, &mut polygons, output)?)
                }
                false => polygons.next().map(|polygon| (polygon, job.form_of(polygon))),
            };
            job.options.admit(output.triangles.len())?;
            let Some((polygon, form)) = next else { return Ok(()) };
            self.triangulate(job, polygon, form, output)?;
            output.end_polygon()?;
        }
    }

    /// Appends triangles that keep each edge of `polygon` and have no new vertex, whatever its shape.
    pub fn keep_whole(
        &mut self,
        points: Points,
        polygon: Polygon,
        triangles: &mut Vec<[u32; 3]>,
    ) -> Result<(), OutOfMemory> {
        self.bent.keep_whole(points, polygon, &mut self.flat, triangles)
    }

    /// The scratch memory for small polygons.
    pub fn ears(&mut self) -> &mut EarClipper {
        &mut self.flat.ears
    }

    /// Triangulates a polygon that `take_single_rings` has not.
    #[inline]
    fn triangulate(
        &mut self,
        job: &Job,
        polygon: Polygon,
        form: Form,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        let (Self { flat, bent, .. }, mut plane) = (self, None);
        let triangles = &mut output.triangles;
        match form {
            _ if job.kept_whole.binary_search(&polygon.number).is_ok() => {
                bent.keep_whole(job.points, polygon, flat, triangles)?
            }
            Form::BentQuad(diagonal) => split_quad(job, polygon.corners, diagonal, triangles)?,
            Form::Bent => bent.triangulate(job, polygon, flat, output)?,
            Form::Flat
                if job.reads_in_place()
                    && holed::triangulate(job, polygon, &mut flat.ears, triangles)? => {}
            Form::FlatQuad(_) | Form::Flat => {
                flat.triangulate(job, polygon, output)?;
                plane = Some(flat.plane());
            }
        }
        if job.next_step == NextStep::JoinInOneMesh {
            output.planes.try_push(plane)?;
        }
        Ok(())
    }

    /// Triangulates `polygons` in place while each is one easy loop, and returns the first that is not,
    /// with its form.
    ///
    /// The closures take copies, so that a polygon stays in registers.
    #[inline(never)]
    fn take_single_rings<'a>(
        &mut self,
        job: &Job,
        read: impl Fn(u32) -> DVec3 + Copy,
        polygons: &mut PolygonIter<'a>,
        output: &mut Triangulation,
    ) -> Result<Option<(Polygon<'a>, Form)>, OutOfMemory> {
        while let Some(polygon) = polygons.next() {
            let form = job.form_by(read, polygon);
            let (corners, triangles) = (polygon.corners, &mut output.triangles);
            let vertex = inlined(
                #[inline(always)]
                move |corner| corners.vertex(corner),
            );
            let point = inlined(
                #[inline(always)]
                move |corner| read(corners.vertex(corner)),
            );
            let (ears, start) = (&mut self.flat.ears, triangles.len());
            match form {
                Form::FlatQuad(diagonal) | Form::BentQuad(diagonal) => {
                    split_quad(job, corners, diagonal, triangles)?;
                    output.end_polygon()?;
                    take_runs_of_quads(job, polygons, output)?;
                    continue;
                }
                Form::Flat if polygon.loop_sizes.len() == 1 => {
                    let in_batch = match job.is_batch && Window::suits(polygon) {
                        true => self.window.triangulate(job, polygon, polygons, triangles)?,
                        false => Clipping::Failed,
                    };
                    let is_done = match in_batch {
                        Clipping::Clipped => true,
                        Clipping::Touches => false,
                        Clipping::Failed => single_ring::triangulate(
                            corners.count(),
                            point,
                            vertex,
                            job.rounding,
                            ears,
                            triangles,
                        )?,
                    };
                    if !is_done {
                        return Ok(Some((polygon, form)));
                    }
                    job.fill.keep_if_filled(job.points, triangles, start)
                }
                _ => return Ok(Some((polygon, form))),
            }
            output.end_polygon()?;
        }
        Ok(None)
    }
}

/// Splits the next `polygons`, for as long as a whole batch of them are quads that `quad` can decide on.
#[inline(always)]
fn take_runs_of_quads(
    job: &Job,
    polygons: &mut PolygonIter,
    output: &mut Triangulation,
) -> Result<(), OutOfMemory> {
    while let Some(quads) = polygons.peek_quads().filter(|_| job.fill.rule.fills(1)) {
        let count = split_quads(job, &quads, output)?;
        polygons.skip_quads(count);
        if count < quads.len() {
            break;
        }
    }
    Ok(())
}

/// Splits `quads` up to the first that has no clear diagonal, and returns how many that is.
#[inline(never)]
fn split_quads(
    job: &Job,
    quads: &[[u32; 4]; LANES],
    output: &mut Triangulation,
) -> Result<usize, OutOfMemory> {
    let mut lanes = QuadLanes::default();
    with_reader!(job.points, read => for (quad, vertices) in quads.iter().enumerate() {
        (0..4).for_each(|corner| lanes.set(quad, corner, read(vertices[corner])));
    });
    let (mut triangles, mut count) = ([[[0; 3]; 2]; LANES], 0);
    for (verdict, &vertices) in lanes.classify(job.relative_rounding).iter().zip(quads) {
        let Some(diagonal) = verdict.diagonal() else { break };
        triangles[count] = diagonal.split(vertices);
        count += 1;
    }
    let start = output.triangles.len() as u32;
    output.triangles.try_extend(triangles[..count].as_flattened().iter().copied())?;
    output.ends.try_extend((1..count as u32 + 1).map(|done| start + 2 * done))?;
    Ok(count)
}

/// Appends the triangles of the quad with these `corners`, if the job's fill rule fills it.
#[inline(always)]
fn split_quad(
    job: &Job,
    corners: Corners,
    diagonal: Diagonal,
    triangles: &mut Vec<[u32; 3]>,
) -> Result<(), OutOfMemory> {
    if job.fill.rule.fills(1) {
        let vertices = [corners.vertex(0), corners.vertex(1), corners.vertex(2), corners.vertex(3)];
        triangles.try_extend(diagonal.split(vertices).into_iter())?;
    }
    Ok(())
}
