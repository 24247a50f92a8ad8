//! The first step: sorts the records by least depth, and projects them in that order.
//!
//! A record's *rank* is its place in the sort. Invariant: `Extent::near` never falls as rank rises.
//! Both passes give each record a vector lane, and threads share them in batches.

use fearless_simd::{Level, Simd, dispatch};

use super::extent::Extent;
use super::numbers::{LANES, scattered};
use super::polygon;
use super::projection::{self, CornerLanes, ProjectedTriangle};
use super::screen::Screen;
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;
use crate::base::sort::{self, Keyed, ascending};
use crate::base::threads::Threads;
use crate::triangle_list::Triangle;

/// How many triangles a thread takes at a time.
const BATCH: usize = 1 << 13;

/// What is known of the records, by rank.
pub struct Ranked {
    /// Their indices. Those past the end of the other two lists are behind the eye or not finite.
    pub ranking: Vec<Keyed>,
    /// Their corners on the screen.
    pub projections: Vec<ProjectedTriangle>,
    /// Their bounds.
    pub extents: Vec<Extent>,
}

impl Ranked {
    /// Ranks and projects `records`, of which those from `first_line` on are lines and dots.
    pub fn new(
        records: &[Triangle],
        first_line: usize,
        screen: Screen,
        threads: Threads,
    ) -> Result<Self, OutOfMemory> {
        let level = vector_level();
        let lines = LineLead::new(&screen, records, first_line);
        let (ranking, count) = rank(&screen, records, lines, level, threads)?;
        let (mut projections, mut extents) = (memory::zeroed(count)?, memory::zeroed(count)?);
        let batches = projections.chunks_mut(BATCH).zip(extents.chunks_mut(BATCH));
        threads.map(batches.zip(ranking.chunks(BATCH)), |((projections, extents), ranking)| {
            dispatch!(level, simd => project(simd, screen, records, lines, ranking, projections, extents));
        });
        Ok(Self { ranking, projections, extents })
    }
}

/// Ranks lines and dots a little ahead of their true depth.
///
/// A line that is an edge of a face must be placed before it. If it has the earlier rank too, neither
/// needs a search (benchmark row "a surface and its wireframe"). A nearer `Extent::near` is always safe.
#[derive(Clone, Copy)]
struct LineLead {
    first: u32,
    /// More than the range of depth of most faces.
    lead: f32,
}

impl LineLead {
    fn new(screen: &Screen, records: &[Triangle], first: usize) -> Self {
        const SAMPLES: usize = 32;
        if first == 0 || first == records.len() {
            return Self { first: first as u32, lead: 0.0 };
        }
        let mut ranges: [f32; SAMPLES] = std::array::from_fn(|sample| {
            let extent = screen.extent(&polygon::corners(&records[scattered(sample, first)]));
            extent.far - extent.near
        });
        let lead = 1.1 * *ranges.select_nth_unstable_by(SAMPLES - 2, f32::total_cmp).1;
        Self { first: first as u32, lead: if lead.is_finite() { lead } else { 0.0 } }
    }

    /// How far ahead the record at `index` is ranked.
    #[inline]
    fn lead_of(self, index: u32) -> f32 {
        if index >= self.first { self.lead } else { 0.0 }
    }
}

/// The records in order of their least depth, and how many of them are finite and ahead of the eye.
fn rank(
    screen: &Screen,
    records: &[Triangle],
    lines: LineLead,
    level: Level,
    threads: Threads,
) -> Result<(Vec<Keyed>, usize), OutOfMemory> {
    let mut ranking: Vec<Keyed> = memory::zeroed(records.len())?;
    let mut centroids: Vec<u32> = memory::zeroed(records.len())?;
    let batches = ranking.chunks_mut(BATCH).zip(centroids.chunks_mut(BATCH));
    threads.map(batches.zip(records.chunks(BATCH)).enumerate(), |(batch, (keys, records))| {
        dispatch!(level, simd => find_keys(simd, *screen, records, batch * BATCH, lines, keys.0, keys.1));
    });
    let mut scratch = Vec::new();
    sort::sort(&mut ranking, &mut scratch)?;
    let count = ranking.partition_point(|item| item.key() < ascending(f32::NAN));

    // Neighbours often share their nearest corner. Either order is right, but the later one's outline
    // covers the edge between them, and that looks best if it is the nearer: so ties go by centroid.
    for ties in ranking[..count].chunk_by_mut(|a, b| a.key() == b.key()) {
        for item in ties.iter_mut() {
            *item = Keyed::new(centroids[item.index() as usize], item.index());
        }
        sort::sort(ties, &mut scratch)?;
    }
    Ok((ranking, count))
}

/// Fills in each record's least depth, in `items`, and the depth of its centroid.
#[inline(always)]
fn find_keys<S: Simd>(
    simd: S,
    screen: Screen,
    records: &[Triangle],
    first_index: usize,
    lines: LineLead,
    items: &mut [Keyed],
    centroids: &mut [u32],
) {
    let groups =
        records.chunks(LANES).zip(items.chunks_mut(LANES).zip(centroids.chunks_mut(LANES)));
    for (first, (records, (items, centroids))) in (first_index..).step_by(LANES).zip(groups) {
        let triangles = CornerLanes::of(simd, &padded(records, &mut None).each_ref());
        let (mut nearest, mut middles) = ([0.0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let depths = screen.depths(triangles.get(lane));
            (nearest[lane], middles[lane]) = (depths[0], ascending(depths[1]));
        }
        if let Some(frame) = screen.frame {
            for (lane, nearest) in nearest.iter_mut().enumerate() {
                let ([a, b, c], eye) = (triangles.get(lane), screen.eye);
                let near = frame.near(&[a - eye, b - eye, c - eye]) as f32;
                *nearest = if nearest.is_nan() { f32::NAN } else { near };
            }
        }
        let mut keys = [Keyed::default(); LANES];
        for (lane, key) in keys.iter_mut().enumerate() {
            let index = (first + lane) as u32;
            *key = Keyed::new(ascending(nearest[lane] - lines.lead_of(index)), index);
        }
        store(items, &keys);
        store(centroids, &middles);
    }
}

/// Fills in the `projections` and `extents` of `ranking`. With its own copy of the screen, the compiler
/// keeps that in registers.
#[inline(always)]
fn project<S: Simd>(
    simd: S,
    screen: Screen,
    records: &[Triangle],
    lines: LineLead,
    ranking: &[Keyed],
    projections: &mut [ProjectedTriangle],
    extents: &mut [Extent],
) {
    let groups = projections.chunks_mut(LANES).zip(extents.chunks_mut(LANES));
    for ((projections, extents), ranking) in groups.zip(ranking.chunks(LANES)) {
        let items = *padded(&ranking[..extents.len()], &mut None);
        let (mut triangles, mut signs) = ([&records[0]; LANES], [1.0; LANES]);
        for (triangle, item) in triangles.iter_mut().zip(&items) {
            *triangle = &records[item.index() as usize];
        }
        for (sign, item) in signs.iter_mut().zip(&items) {
            *sign = if item.index() < lines.first { 1.0 } else { -1.0 };
        }
        let (projected, mut bounds) = projection::project(simd, &screen, &triangles, &signs);
        if (lines.first as usize) < records.len() {
            for (extent, item) in bounds.iter_mut().zip(items) {
                extent.near -= lines.lead_of(item.index());
            }
        }
        store(projections, &projected);
        store(extents, &bounds);
    }
}

/// Up to a lane's worth of `items`, padded with copies of the first in `spare` if they are fewer.
#[inline(always)]
fn padded<'a, T: Copy>(items: &'a [T], spare: &'a mut Option<[T; LANES]>) -> &'a [T; LANES] {
    match items.first_chunk() {
        Some(full) => full,
        None => {
            let spare = spare.insert([items[0]; LANES]);
            spare[..items.len()].copy_from_slice(items);
            spare
        }
    }
}

/// Copies as many of `lanes` as fit. The usual full group has a fixed size, and needs no call.
#[inline(always)]
fn store<T: Copy>(places: &mut [T], lanes: &[T; LANES]) {
    match places.first_chunk_mut() {
        Some(places) => *places = *lanes,
        None => places.copy_from_slice(&lanes[..places.len()]),
    }
}
