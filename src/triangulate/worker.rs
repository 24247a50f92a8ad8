//! Takes polygons one after another, and sends each to the first way that fits it:
//!
//! | Polygon | Way |
//! |---|---|
//! | Small or convex, when any triangles will do | `small`, which reads the caller's points in place |
//! | Not flat | `bent` |
//! | Any other | `flat` |

use glam::DVec3;

use super::bent::BentFaces;
use super::bent::quad::{self, Quad};
use super::flat::FlatFaces;
use super::flatness::is_flat;
use super::job::{Job, NextStep};
use super::points::with_reader;
use super::polygons::{Polygon, PolygonIter};
use super::small::ears::EarClipper;
use super::small::{holed, single_ring};
use super::{Error, Points, Triangulation};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};

/// The scratch memory of one thread.
#[derive(Debug, Default)]
pub struct Worker {
    flat: FlatFaces,
    bent: BentFaces,
}

impl_heap_size!(Worker: flat, bent);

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
        loop {
            let next = match job.reads_in_place() {
                true => {
                    with_reader!(job.points, read => self.take_single_rings(job, read, &mut polygons, output)?)
                }
                false => polygons.next(),
            };
            job.options.admit(output.triangles.len())?;
            let Some(polygon) = next else { return Ok(()) };
            self.triangulate(job, polygon, output)?;
            output.credit(polygon.number)?;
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
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        let plane = if job.kept_whole.binary_search(&polygon.number).is_ok() {
            self.keep_whole(job.points, polygon, &mut output.triangles)?;
            None
        } else if job.is_bent(polygon) {
            self.bent.triangulate(job, polygon, &mut self.flat, output)?;
            None
        } else if job.reads_in_place()
            && holed::triangulate(
                job.points,
                job.fill,
                polygon,
                &mut self.flat.ears,
                &mut output.triangles,
            )?
        {
            return Ok(());
        } else {
            self.flat.triangulate(job, polygon, output)?;
            Some(self.flat.plane())
        };
        if job.next_step == NextStep::JoinInOneMesh {
            output.planes.try_push(plane)?;
        }
        Ok(())
    }

    /// Triangulates `polygons` in place while each is one easy loop, and returns the first that is not.
    ///
    /// The closures take copies, so that a polygon stays in registers.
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
            let vertex = by_corner(
                #[inline(always)]
                move |corner| corners.vertex(corner),
            );
            let point = by_corner(
                #[inline(always)]
                move |corner| read(corners.vertex(corner)),
            );
            let count = corners.count();
            let shape = match (polygon.loop_sizes.len(), count) {
                (1, _) if !job.may_be_bent => Quad::Flat,
                (1, 4) => {
                    quad::classify([point(0), point(1), point(2), point(3)], job.relative_rounding)
                }
                (1, _) => Quad::Undecided,
                _ => return Ok(Some(polygon)),
            };
            if shape.is_split() {
                let triangles = shape.triangles([vertex(0), vertex(1), vertex(2), vertex(3)]);
                output.triangles.try_extend(triangles.into_iter())?;
            } else if !((shape == Quad::Flat
                || is_flat(count as u32, point, job.relative_rounding))
                && single_ring::triangulate(
                    count,
                    point,
                    vertex,
                    &mut self.flat.ears,
                    &mut output.triangles,
                )?)
            {
                return Ok(Some(polygon));
            }
            job.fill.keep_if_filled(job.points, &mut output.triangles, start);
            output.credit(polygon.number)?;
        }
        Ok(None)
    }
}

/// Returns `function`. Rust lets a closure have an `inline` attribute only where it is an argument.
#[inline(always)]
fn by_corner<T>(function: impl Fn(u32) -> T + Copy) -> impl Fn(u32) -> T + Copy {
    function
}
