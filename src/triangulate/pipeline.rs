//! The steps of a triangulation, and which of them a request needs.

use std::sync::{Mutex, PoisonError};

use glam::DVec3;

use super::fill::Fill;
use super::polygons::Polygons;
use super::refinement::finish_as_one_mesh;
use super::subdivide::{pre_split, share_cuts};
use super::worker::{Job, Worker};
use super::{Error, Format, Method, Options, Points, Swapping, Triangulation};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{self, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::refine::LARGEST_AREA;

/// The predicates multiply four coordinates, so larger or smaller ones are scaled first.
const SAFE_MAGNITUDES: std::ops::Range<f64> = 1e-30..1e60;

/// Sharing a cut can make a neighbour cut another edge, but only by rounding.
const MOST_ROUNDS: usize = 8;

/// The work, in corners of plain polygons, that makes a thread worth starting.
const WORK_FOR_A_THREAD: usize = 20_000;

/// Short runs even out the threads' shares, and their results are still in the cache when joined.
const RUNS_A_THREAD: usize = 16;

/// Joins the results of runs in order, while later runs are still being worked on.
struct Assembly<'a> {
    output: &'a mut Triangulation,
    /// The first run that is not in the output.
    next: usize,
    /// The results of runs that have ended before it.
    early: Vec<Option<Triangulation>>,
    /// Results that have been joined, and workers that are between runs, for their memory.
    spare: Vec<Triangulation>,
    workers: Vec<Worker>,
}

impl Assembly<'_> {
    fn take(&mut self, rank: usize, part: Triangulation) -> Result<(), OutOfMemory> {
        self.early[rank] = Some(part);
        while let Some(part) = self.early.get_mut(self.next).and_then(Option::take) {
            self.output.append(&part)?;
            self.spare.push(part);
            self.next += 1;
        }
        Ok(())
    }
}

/// Polygons that have passed the checks.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub points: Points<'a>,
    pub polygons: Polygons<'a>,
    /// About the largest magnitude of a coordinate.
    pub magnitude: f64,
    /// The relative error of the coordinates as the caller gave them.
    pub rounding: f64,
    /// Whether the caller gave two coordinates a point.
    pub is_2d: bool,
    /// How many of the points the caller gave; the rest are from earlier calls.
    pub given: usize,
    /// The number that each polygon goes by, if not its own.
    pub origins: &'a [u32],
    /// Whether to record the parents of new points.
    pub wants_parents: bool,
}

impl<'a> Input<'a> {
    #[inline(always)]
    fn checked(
        points: Points<'a>,
        polygons: Polygons<'a>,
        wants_parents: bool,
    ) -> Result<Self, Error> {
        polygons.check_range(points.count())?;
        let magnitude = points.magnitude().ok_or_else(move || not_finite(points, polygons))?;
        let (rounding, given) = (points.format().rounding(), points.count());
        let is_2d = matches!(points.format(), Format::Float2 | Format::Double2);
        Ok(Self {
            points,
            polygons,
            magnitude,
            rounding,
            is_2d,
            given,
            origins: &[],
            wants_parents,
        })
    }

    /// The job of triangulating each polygon, and no more.
    #[inline(always)]
    fn job(&self, options: &'a Options) -> Job<'a> {
        Job {
            points: self.points,
            options,
            plane: options.normal.map(|normal| Plane::facing(normal / normal.abs().max_element())),
            fill: Fill::new(options.fill_rule, options.normal, self.is_2d),
            rounding: self.rounding * self.magnitude,
            relative_rounding: self.rounding,
            flips: options.swapping != Swapping::None,
            refines: false,
            keeps_planes: false,
            keeps_cuts: false,
        }
    }
}

/// Triangulates polygons, keeping its scratch memory from one call to the next.
#[derive(Debug, Default)]
pub struct Triangulator {
    worker: Worker,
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
            .inspect_err(|_| output.reset(0, false))
    }

    /// Inlined, and with the rarer steps given copies, so that a small request stays in registers.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        input: Input,
        options: &Options,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        options.validate()?;
        let Input { points, polygons, magnitude, .. } = input;
        output.reset(points.count() as u32, input.wants_parents);
        if !SAFE_MAGNITUDES.contains(&magnitude) && magnitude != 0.0 {
            return self.run_scaled(&{ input }, options, output);
        }
        if options.method != Method::Simple || options.pre_split || polygons.count() > 1 {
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
        let (Input { points, polygons, .. }, mut job) = (*input, input.job(options));
        let counts = options.method == Method::TriangleCount && options.triangle_count > 0;
        let expected = match options.refines_by_length() {
            true => self.estimate_refined(&job, &polygons, output)?,
            false if counts => options.admit(options.triangle_count as usize).map(|()| 0)?,
            false => 0,
        };
        let crosses_edges = options.swapping == Swapping::All || options.refines_by_length();
        let as_one_mesh = counts || crosses_edges && polygons.share_vertices(points.count())?;
        job.refines = options.refines_by_length() && !as_one_mesh;
        job.keeps_planes = as_one_mesh;
        job.keeps_cuts = polygons.may_share_vertices() && !job.refines;

        let splits = options.pre_split && options.max_edge_length.is_finite();
        let mut subdivided =
            if splits { pre_split(points, &polygons, options, output)? } else { None };
        // Any triangles would do, but fans to the new points would be slivers, and slow to refine.
        job.flips |= subdivided.is_some();
        for round in 1.. {
            let current = subdivided
                .as_ref()
                .map_or((points, polygons), |more| (more.points(), more.polygons(&polygons)));
            self.fill(&Job { points: current.0, ..job }, &current.1, expected, output)?;
            if output.cuts.is_empty() || round == MOST_ROUNDS {
                break;
            }
            let Some(shared) = share_cuts(points, &current.1, output)? else { break };
            subdivided = Some(shared);
            output.discard_triangles();
        }
        drop(subdivided);
        if as_one_mesh {
            finish_as_one_mesh(input, options, output)?;
        }
        Ok(())
    }

    /// Triangulates each polygon by itself. Refinement is `expected` to make about so many triangles.
    #[inline]
    fn fill(
        &mut self,
        job: &Job,
        polygons: &Polygons,
        expected: usize,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        let effort = if job.flips { 3 } else { 1 };
        let work =
            effort * polygons.corner_count().saturating_add(if job.refines { expected } else { 0 });
        if polygons.count() < 2 || work < 2 * WORK_FOR_A_THREAD || job.options.threads.count() == 1
        {
            return self.worker.run(job, polygons.iter(), output);
        }
        self.fill_in_parallel(job, polygons, work, output)
    }

    fn fill_in_parallel(
        &mut self,
        job: &Job,
        polygons: &Polygons,
        work: usize,
        output: &mut Triangulation,
    ) -> Result<(), Error> {
        let threads = job.options.threads.for_work(work, WORK_FOR_A_THREAD);
        let runs = polygons.runs(
            threads.count() * (work / threads.count() / WORK_FOR_A_THREAD).clamp(1, RUNS_A_THREAD),
        );
        let (first_point, keeps_parents) = (output.next_point(), output.keeps_parents);
        output.triangles.try_reserve(polygons.corner_count())?;
        output.sources.try_reserve(polygons.corner_count())?;
        let early = memory::filled(None, runs.len())?;
        let spare = memory::with_capacity(runs.len())?;
        let workers = memory::with_capacity(threads.count())?;
        let assembly = Mutex::new(Assembly { output, next: 0, early, spare, workers });
        let lock = || assembly.lock().unwrap_or_else(PoisonError::into_inner);
        let outcomes = threads.map(runs.enumerate(), |(rank, run)| {
            let mut part = lock().spare.pop().unwrap_or_default();
            let mut worker = lock().workers.pop().unwrap_or_default();
            part.reset(first_point, keeps_parents);
            worker.run(job, run, &mut part)?;
            lock().workers.push(worker);
            Ok::<_, Error>(lock().take(rank, part)?)
        });
        outcomes.into_iter().collect::<Result<(), _>>()?;
        job.options.admit(lock().output.triangles.len())
    }

    /// About how many triangles the length limit calls for. Fails if that is surely too many.
    fn estimate_refined(
        &mut self,
        job: &Job,
        polygons: &Polygons,
        output: &mut Triangulation,
    ) -> Result<usize, Error> {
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

        // The boxes overrate, so only the true area can condemn the request.
        self.fill(&Job { flips: false, ..*job }, polygons, 0, output)?;
        let (mut triangles, mut total) = (output.triangles.iter(), 0.0);
        for of_one_polygon in output.sources.chunk_by(|a, b| a == b) {
            let (mut area, mut span) = (0.0, 0.0);
            for corners in triangles.by_ref().take(of_one_polygon.len()) {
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
        let input =
            Input { points: scaled[..].into(), magnitude: magnitude * factor * factor, ..*input };
        self.run(input, &Options { max_edge_length, ..*options }, output)?;
        output.points.iter_mut().for_each(|point| *point = *point / factor / factor);
        Ok(())
    }
}

/// The error for `points` of which some are not finite.
#[cold]
pub fn not_finite(points: Points, polygons: Polygons) -> Error {
    polygons.not_finite(points.count(), |vertex| !points.get(vertex).is_finite())
}
