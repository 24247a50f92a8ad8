//! Reads a caller's arrays of polygons, loops and indices. The length of each array is the sum of
//! the one before.

use super::boundary::Outcome;
use super::pointers;
use crate::triangulate::{Error, MAX_COUNT, Polygons, total};

/// Refuses a count of vertices or polygons that is past the limit, before anything is read.
#[inline]
pub fn within_limit(count: usize) -> Outcome<usize> {
    if count > MAX_COUNT { Err(Error::TooLarge.into()) } else { Ok(count) }
}

/// The polygons that these arrays describe. `indices` and `loops_per_polygon` may be NULL.
///
/// # Safety
/// Each array that is not NULL is as long as the counts before it say, and is unchanged during `'a`.
#[inline(always)]
pub unsafe fn polygons<'a>(
    polygon_count: usize,
    loops_per_polygon: *const u32,
    vertices_per_loop: *const u32,
    indices: *const u32,
) -> Outcome<Polygons<'a>> {
    // SAFETY: the caller's promise.
    let array = |start: *const u32, count, name| unsafe { pointers::slice(start, count, name) };
    let optional = |start: *const u32, count, name| {
        (!start.is_null()).then(|| array(start, count, name)).transpose()
    };
    let loop_counts =
        optional(loops_per_polygon, within_limit(polygon_count)?, "loops_per_polygon")?;
    let loop_sizes = array(
        vertices_per_loop,
        loop_counts.map_or(Ok(polygon_count), total)?,
        "vertices_per_loop",
    )?;
    let corner_count = total(loop_sizes)?;
    let indices = optional(indices, corner_count, "indices")?;
    Ok(Polygons::trusted(indices, loop_sizes, loop_counts, corner_count))
}

/// As [`polygons`], where each polygon is one loop of three corners.
///
/// # Safety
/// As for [`polygons`].
pub unsafe fn triangles<'a>(
    polygon_count: usize,
    loops_per_polygon: *const u32,
    indices: *const u32,
) -> Outcome<Polygons<'a>> {
    let corner_count = within_limit(within_limit(polygon_count)?.saturating_mul(3))?;
    // SAFETY: the caller's promise.
    let optional = |start: *const u32, count, name| unsafe {
        (!start.is_null()).then(|| pointers::slice(start, count, name)).transpose()
    };
    let loop_counts = optional(loops_per_polygon, polygon_count, "loops_per_polygon")?;
    if loop_counts.is_some_and(|counts| counts.iter().any(|&count| count != 1)) {
        return Err("vertices_per_loop is NULL, but not every polygon has one loop".into());
    }
    Ok(match optional(indices, corner_count, "indices")? {
        Some(indices) => Polygons::triangles(indices.as_chunks().0),
        None => Polygons::consecutive_triangles(polygon_count),
    })
}
