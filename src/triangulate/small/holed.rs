//! Clips the ears of a small polygon with holes, reading the caller's points in place.
//!
//! A hole is either a loop of its own or a keyhole: the outline runs to it and back along one bridge.
//!
//! Benchmark rows: "walls with windows" (1.6 times as fast as the sweep) and "faces with keyholes" (2.2).

use super::ears::{self, Clipping, EarClipper};
use crate::base::memory::OutOfMemory;
use crate::triangulate::job::Job;
use crate::triangulate::outline::without_closing_point;
use crate::triangulate::points::with_reader;
use crate::triangulate::polygons::Polygon;

/// Appends the triangles of `polygon` if it is small, and provably one loop round some holes.
/// Returns whether it was.
///
/// If it has only one loop, that has failed to clip as it is, so only keyholes are looked for.
#[inline(never)]
pub fn triangulate(
    &Job { points, fill, rounding, .. }: &Job,
    polygon: Polygon,
    ears: &mut EarClipper,
    triangles: &mut Vec<[u32; 3]>,
) -> Result<bool, OutOfMemory> {
    let Polygon { corners, loop_sizes, .. } = polygon;
    if corners.count() < 6 || corners.count() + 2 * (loop_sizes.len() - 1) > ears::MOST_CORNERS {
        return Ok(false);
    }
    triangles.try_reserve(ears::MOST_CORNERS)?;
    let (rule, earlier) = (fill.rule, triangles.len());
    let (vertex, mut start) = (|corner| corners.vertex(corner), 0);
    with_reader!(points, read => {
        ears.start(read(vertex(0)), rounding);
        for &size in loop_sizes {
            if size < 3 { return Ok(false); }
            let (range, first) = without_closing_point(start..start + size, |corner| read(vertex(corner)), vertex);
            if range.len() < 3 { return Ok(false); }
            ears.add_loop(range, |corner| read(vertex(corner)), vertex, first);
            start += size;
        }
    });
    let mut outcome =
        if loop_sizes.len() > 1 { ears.clip(rule, triangles) } else { Clipping::Touches };
    if outcome == Clipping::Touches && ears.split_keyholes(&|vertex| points.get(vertex)) {
        outcome = ears.clip(rule, triangles);
    }
    fill.keep_if_filled(points, triangles, earlier);
    Ok(outcome == Clipping::Clipped)
}
