//! Looks ahead in a batch of polygons, and clips the small loops among them [side by side](super::side_by_side).
//!
//! Loops of about the same length are put together, so that few lanes idle. A loop's triangles do not
//! depend on its companions, and so not on how the batch is shared among threads.
//!
//! Benchmark row: "footprints, no handles" (1.5 times as fast as clipping one polygon at a time).

use super::Clipping;
use super::lanes::LANES;
use super::side_by_side::{LEAST_CORNERS, LoopLanes, MOST_CORNERS};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};
use crate::triangulate::job::Job;
use crate::triangulate::points::with_reader;
use crate::triangulate::polygons::{Polygon, PolygonIter};

/// The fewest polygons that make a batch. Fewer would leave most lanes idle. The tests of
/// triangulation have this number as `BATCH`.
pub const LEAST_BATCH: usize = 64;

/// The polygons in a window. Their points stay in the cache while it is worked on.
const SIZE: usize = 128;

/// The results for some consecutive polygons.
#[derive(Debug, Default)]
pub struct Window {
    /// The number of the first polygon.
    start: u32,
    /// The lane of each polygon that suits, counted through all the groups.
    lanes: Vec<u8>,
    groups: Vec<LoopLanes>,
}

impl_heap_size!(Window: lanes, groups; start);

impl Window {
    /// Forgets the polygons, as must be done before any of another request.
    #[inline]
    pub fn clear(&mut self) {
        self.lanes.clear();
    }

    /// Whether `polygon` may have a lane.
    #[inline(always)]
    pub fn suits(polygon: Polygon) -> bool {
        polygon.loop_sizes.len() == 1
            && (LEAST_CORNERS..=MOST_CORNERS).contains(&polygon.corners.count())
    }

    /// Appends the triangles of `polygon`, which suits, if they can be proved. If it is beyond the
    /// window, that is moved to take it and the first of the `later` polygons.
    #[inline(always)]
    pub fn triangulate(
        &mut self,
        job: &Job,
        polygon: Polygon,
        later: &PolygonIter,
        triangles: &mut Vec<[u32; 3]>,
    ) -> Result<Clipping, OutOfMemory> {
        if polygon.number.wrapping_sub(self.start) as usize >= self.lanes.len() {
            self.move_to(job, polygon, later.clone())?;
        }
        let lane = usize::from(self.lanes[(polygon.number - self.start) as usize]);
        triangles.try_reserve(MOST_CORNERS)?;
        Ok(self.groups[lane / LANES].append(lane % LANES, triangles))
    }

    #[inline(never)]
    fn move_to<'a>(
        &mut self,
        job: &Job,
        first: Polygon<'a>,
        later: PolygonIter<'a>,
    ) -> Result<(), OutOfMemory> {
        let Self { start, lanes, groups } = self;
        let polygons = std::iter::once(first).chain(later.take(SIZE - 1));
        let size =
            |polygon: Polygon| if Self::suits(polygon) { polygon.corners.count() } else { 0 };

        // A counting sort, with the longest loops first and the polygons that do not suit last.
        let (mut next_lanes, mut total) = ([0u8; MOST_CORNERS + 1], 0);
        polygons.clone().for_each(|polygon| next_lanes[size(polygon)] += 1);
        next_lanes.iter_mut().rev().for_each(|next| total += std::mem::replace(next, total));
        let group_count = usize::from(next_lanes[0]).div_ceil(LANES);

        *start = first.number;
        lanes.clear();
        lanes.try_reserve(SIZE)?;
        groups.try_fill_to(LoopLanes::EMPTY, SIZE / LANES)?;
        groups[..group_count].iter_mut().for_each(LoopLanes::clear);
        with_reader!(job.points, read => for polygon in polygons {
            let (size, corners) = (size(polygon), polygon.corners);
            let lane = usize::from(next_lanes[size]);
            lanes.push(lane as u8);
            next_lanes[size] += 1;
            if size > 0 {
                let vertex = move |corner| corners.vertex(corner);
                groups[lane / LANES].set(lane % LANES, size, move |corner| read(vertex(corner)), vertex);
            }
        });
        groups[..group_count].iter_mut().for_each(|group| group.clip(job.rounding));
        Ok(())
    }
}
