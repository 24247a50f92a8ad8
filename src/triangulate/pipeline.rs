//! The steps of a triangulation, in order. Each is skipped unless the request needs it.
//!
//! 1. Pre-split the polygons' edges (`subdivide`).
//! 2. Triangulate each polygon by itself (`worker`, `parallel`). If none shares a vertex, refine it too.
//! 3. Give a vertex that one polygon has put on an edge to the edge's other faces, and go back to 2.
//! 4. Make the edges of a solid pair: turn reversed `lobes`, and move diagonals (`repeated_edges`).
//! 5. Swap and refine all polygons as one mesh (`refinement`).

use glam::DVec3;

use super::input::Input;
use super::job::{Diagonals, Job, Neighbours, NextStep, few_crossings};
use super::lobes::turn_lobes_of_solid;
use super::parallel::{WORK_FOR_A_THREAD, run_in_parallel};
use super::points::Survey;
use super::polygons::Polygons;
use super::refinement::finish_as_one_mesh;
use super::repeated_edges::move_repeated_diagonals;
use super::subdivide::{Subdivided, pre_split, share_cuts};
use super::worker::Worker;
use super::{Error, Method, Options, Points, Swapping, Triangulation};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{self, OutOfMemory};
use crate::refine::LARGEST_AREA;

/// The predicates multiply four coordinates, so larger or smaller ones are scaled first.
pub const SAFE_MAGNITUDES: std::ops::Range<f64> = 1e-30..1e60;

/// Sharing a cut can make a neighbour cut another edge, but only by rounding.
const MOST_ROUNDS: usize = 8;

/// Triangulates polygons, keeping its scratch memory from one call to the next.
#[derive(Debug, Default)]
pub struct Triangulator {
    pub(super) worker: Worker,
}

impl_heap_size!(Triangulator: worker);

impl Triangulator {
    /// Replaces `output` by the triangles of `polygons`. On an error it is left empty.
    #[inline(always)]
    pub fn triangulate(
        &mut self,
        points: Points,
        polygons: Polygons,
        options: &Options,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        Input::checked(points, polygons, options.parents)
            .and_then(
                #[inline(always)]
                |input| self.run(input, options, output),
            )
            .and_then(|()| Ok(output.list_sources()?))
            .inspect_err(|_| output.reset(0, false))
    }

    /// Replaces `output` by triangles that have no new vertex, for `face`, which is one polygon of
    /// floats. If the fill rule would need one, or would fill nothing, the face is taken as folded.
    /// The sources are left unlisted.
    pub(crate) fn triangulate_on_corners(
        &mut self,
        points: Points,
        face: Polygons,
        output: &mut Triangulation,
    ) -> Result<(), OutOfMemory> {
        output.reset(points.count() as u32, false);
        let crossing_limit = Some(few_crossings(face.corner_count()));
        let outcome = Input::checked(points, face, false).and_then(|input| {
            let job = Job { crossing_limit, ..input.job(&Options::DEFAULT) };
            self.worker.run(&job, face.iter(), output)
        });
        match outcome {
            Err(Error::OutOfMemory) => return Err(OutOfMemory),
            Ok(()) if output.points.is_empty() && !output.triangles.is_empty() => return Ok(()),
            _ => output.reset(points.count() as u32, false),
        }
        face.iter().try_for_each(|face| self.worker.keep_whole(points, face, &mut output.triangles))
    }

    /// As `triangulate`, for checked input, but it may leave the sources unlisted.
    ///
    /// One polygon with no refinement needs only step 2. The other steps are given a copy of `input`,
    /// so that such a request can stay in registers.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        input: Input,
        options: &Options,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        options.validate()?;
        let Input { points, polygons, survey: Survey { magnitude, .. }, .. } = input;
        output.reset(points.count() as u32, input.wants_parents);
        if !SAFE_MAGNITUDES.contains(&magnitude) && magnitude != 0.0 {
            return self.run_scaled(&{ input }, options, output);
        }
        if options.method_in_force() != Method::Simple || options.pre_split || polygons.count() > 1
        {
            return self.run_all_steps(&{ input }, options, output);
        }
        self.worker.run(&input.job(options), polygons.iter(), output)
    }

    #[inline(never)]
    fn run_all_steps(
        &mut self,
        input: &Input,
        options: &Options,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        let Input { points, polygons, .. } = *input;
        let neighbours = Neighbours::new(polygons, points.count());
        let mut job = Job {
            neighbours: polygons.may_share_vertices().then_some(&neighbours),
            ..input.job(options)
        };
        let expected = self.expected_triangles(&job, &polygons, output)?;
        job.next_step = next_step(&job, &polygons)?;

        let splits = options.pre_split && options.max_edge_length.is_finite();
        let mut subdivided =
            if splits { pre_split(points, &polygons, options, output)? } else { None };
        if subdivided.is_some() {
            // Any triangles would do, but fans to the new points would be slivers, and slow to refine.
            job.diagonals = Diagonals::Delaunay;
        }
        let cutters =
            self.fill_and_share_cuts(&job, &polygons, &mut subdivided, expected, output)?;
        let filled = as_they_stand(&subdivided, points, &polygons);
        if may_be_solid(input, options) {
            turn_lobes_of_solid(filled.1, &cutters, &neighbours, output)?;
            move_repeated_diagonals(points, input.rounding, output)?;
        }
        if job.next_step == NextStep::JoinInOneMesh {
            output.list_sources()?;
            finish_as_one_mesh(input, filled, options, output)?;
        }
        Ok(())
    }

    /// Steps 2 and 3, on `polygons` or, if there is one, on their `subdivided` form, which is kept up to
    /// date. Returns the polygons, in order, that cut their own edges in the first round.
    fn fill_and_share_cuts(
        &mut self,
        job: &Job,
        polygons: &Polygons,
        subdivided: &mut Option<Subdivided>,
        expected: usize,
        output: &mut Triangulation,
    ) -> Result<Vec<u32>, Error> {
        let mut first_cutters = Vec::new();
        for round in 1.. {
            let (points, current) = as_they_stand(subdivided, job.points, polygons);
            self.fill(
                &Job { points, cuts_are_for: Some(&current), ..*job },
                &current,
                expected,
                output,
            )?;
            if output.cuts.is_empty() {
                break;
            }
            let mut cutters = memory::with_capacity(output.cuts.len())?;
            cutters.extend(output.cuts.iter().map(|cut| cut.polygon));
            let Some(shared) = share_cuts(job.points, &current, output)? else { break };
            output.discard_triangles();
            if round == MOST_ROUNDS {
                // The polygons that are still cutting edges must stop, or the mesh would be left open.
                self.fill(
                    &Job { points, kept_whole: &cutters, ..*job },
                    &current,
                    expected,
                    output,
                )?;
                break;
            }
            if round == 1 {
                first_cutters = cutters;
            }
            *subdivided = Some(shared);
        }
        Ok(first_cutters)
    }

    /// Step 2. Refinement is `expected` to make about so many triangles.
    #[inline]
    fn fill(
        &mut self,
        job: &Job,
        polygons: &Polygons,
        expected: usize,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        let effort = if job.diagonals == Diagonals::Delaunay { 3 } else { 1 };
        let refined = if job.next_step == NextStep::RefineAlone { expected } else { 0 };
        let work = effort * polygons.corner_count().saturating_add(refined);
        if polygons.count() < 2 || work < 2 * WORK_FOR_A_THREAD || job.options.threads.count() == 1
        {
            return self.worker.run(job, polygons.iter(), output);
        }
        run_in_parallel(job, polygons, work, output)
    }

    /// About how many triangles a length limit calls for, or 0 if there is none. Fails if the request
    /// is sure to pass the triangle limit.
    fn expected_triangles(
        &mut self,
        job: &Job,
        polygons: &Polygons,
        output: &mut Triangulation,
    ) -> Result<usize, Error> {
        if job.options.refines_to_count() {
            job.options.admit(job.options.triangle_count as usize)?;
        }
        if !job.options.refines_by_length() {
            return Ok(0);
        }
        let limit = job.options.too_long();
        let fewest =
            |area: f64, span: f64| (area / (LARGEST_AREA * limit * limit)).max(span / limit);
        let by_boxes = polygons.iter().map(|polygon| {
            let corners = polygon.corners.iter().map(|vertex| job.points.get(vertex));
            let (low, high) = corners.fold((DVec3::MAX, DVec3::MIN), |(low, high), point| {
                (low.min(point), high.max(point))
            });
            let size = (high - low).max(DVec3::ZERO);
            fewest((size * DVec3::new(size.y, size.z, size.x)).length(), size.length())
        });
        let by_boxes = by_boxes.sum::<f64>() as usize;
        if job.options.admit(by_boxes).is_ok() {
            return Ok(by_boxes);
        }

        // A polygon's box can be far larger than the polygon, so refuse only by the true area.
        self.fill(&Job { diagonals: Diagonals::Any, ..*job }, polygons, 0, output)?;
        let mut total = 0.0;
        for polygon in 0..polygons.count() {
            let (mut area, mut span) = (0.0, 0.0);
            for corners in &output.triangles[output.range_of(polygon)] {
                let [a, b, c] = corners.map(|vertex| output.position(job.points, vertex));
                area += (b - a).cross(c - a).length() / 2.0;
                span = a.distance(b).max(b.distance(c)).max(span);
            }
            total += fewest(area, span);
        }
        output.reset(output.first_point, output.keeps_parents);
        job.options.admit(total as usize).map(|()| total as usize)
    }

    /// Works on a copy that is scaled by a power of two, which is exact.
    #[cold]
    fn run_scaled(
        &mut self,
        input: &Input,
        options: &Options,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        // Only the points in use count: the others may be anything, such as a mark for "unset".
        let used = input.polygons.iter().flat_map(|polygon| polygon.corners.iter());
        let magnitude =
            used.map(|vertex| input.points.get(vertex).abs().max_element()).fold(0.0, f64::max);
        let target = libm::log2(SAFE_MAGNITUDES.end) as i32 - 2;
        // In two steps, as one factor could overflow.
        let factor = 2f64.powi((target - libm::log2(magnitude.max(f64::MIN_POSITIVE)) as i32) / 2);
        let mut scaled = memory::with_capacity(input.points.count())?;
        scaled.extend(input.points.iter().map(|point| point * factor * factor));
        let max_edge_length = (options.max_edge_length * factor * factor).max(f64::MIN_POSITIVE);
        let survey = Survey { magnitude: magnitude * factor * factor, ..input.survey };
        let input = Input { points: scaled[..].into(), survey, ..*input };
        self.run(input, &Options { max_edge_length, ..*options }, output)?;
        output.points.iter_mut().for_each(|point| *point = *point / factor / factor);
        Ok(())
    }
}

/// The points and polygons as they now stand: `subdivided` if any edge has been, or else as given.
fn as_they_stand<'a>(
    subdivided: &'a Option<Subdivided>,
    points: Points<'a>,
    polygons: &Polygons<'a>,
) -> (Points<'a>, Polygons<'a>) {
    subdivided.as_ref().map_or((points, *polygons), |more| (more.points(), more.polygons(polygons)))
}

/// What must follow step 2.
fn next_step(job: &Job, polygons: &Polygons) -> Result<NextStep, OutOfMemory> {
    let by_length = job.options.refines_by_length();
    let changes_edges = by_length || job.options.swapping_in_force() == Swapping::All;
    Ok(
        if job.options.refines_to_count()
            || changes_edges && polygons.share_vertices(job.points.count())?
            || by_length && polygons.iter().any(|polygon| !job.form_of(polygon).is_flat())
        {
            NextStep::JoinInOneMesh
        } else if by_length {
            NextStep::RefineAlone
        } else if polygons.may_share_vertices() {
            NextStep::ShareCuts
        } else {
            NextStep::Nothing
        },
    )
}

/// Whether step 4 is needed: whether these may be the faces of a solid, and some have diagonals.
fn may_be_solid(input: &Input, options: &Options) -> bool {
    let polygons = input.polygons;
    polygons.may_share_vertices()
        && options.normal.is_none()
        && !input.survey.is_level
        && polygons.iter().any(|polygon| polygon.corners.count() > 3)
}
