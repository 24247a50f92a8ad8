//! Copies a caller's points into a primitive, and surveys them on the way.
//!
//! Many points are kept as they were given, floats as floats, and without z if that is 0 throughout.
//! Fresh memory costs more than anything else in the copy, and few callers read their own points back.
//! Benchmark row: "footprints, floats with normals".

use bytemuck::cast_slice_mut;
use glam::DVec3;

use crate::base::memory::{self, OutOfMemory};
use crate::base::threads::Threads;
use crate::triangulate::points::Survey;
use crate::triangulate::{Format, Points};

/// So many points stay in the cache between being checked and being copied. In any format, they
/// take the bytes of a whole number of `DVec3`.
const BATCH: usize = 3 << 7;

const POINTS_FOR_A_THREAD: usize = 1 << 16;

/// Copies `points` into `block`, which is empty. Returns their format there and their survey, or
/// `None` if one is not finite. For doubles, that takes no floating-point arithmetic.
///
/// Few points become `DVec3`, with room for `more` items after them.
#[inline(always)]
pub fn copy_points(
    points: Points,
    block: &mut Vec<DVec3>,
    more: usize,
    threads: Threads,
) -> Result<Option<(Format, Survey)>, OutOfMemory> {
    if points.count() > BATCH {
        return copy_many(points, block, threads);
    }
    block.try_reserve_exact(points.count() + more)?;
    points.append_to(block);
    Ok(points.survey().map(|survey| (Format::Double3, survey)))
}

#[inline(never)]
fn copy_many(
    points: Points,
    block: &mut Vec<DVec3>,
    threads: Threads,
) -> Result<Option<(Format, Survey)>, OutOfMemory> {
    let (given, level) = (points.format(), points.format().without_z());
    if points.part(0, BATCH).survey().is_some_and(|survey| survey.is_z_blank)
        && let Some(survey) = copy_as(level, points, block, threads)?
    {
        return Ok(Some((level, survey)));
    }
    Ok(copy_as(given, points, block, threads)?.map(|survey| (given, survey)))
}

/// Replaces `block` by `points` in `format`, which is their own or that without z. Stops with `None`
/// at a point that is not finite, or that `format` cannot hold.
fn copy_as(
    format: Format,
    points: Points,
    block: &mut Vec<DVec3>,
    threads: Threads,
) -> Result<Option<Survey>, OutOfMemory> {
    let items_for = |count: usize| (count * format.size()).div_ceil(size_of::<DVec3>());
    let copy_batch = |earlier: Survey, first: usize, places: &mut [DVec3]| {
        let batch = points.part(first, BATCH);
        let fits = |survey: &Survey| survey.is_z_blank || format == points.format();
        let survey = batch.survey().filter(fits)?;
        batch.write_as(format, cast_slice_mut(places));
        Some(earlier.and(survey))
    };
    let (count, threads) = (points.count(), threads.for_work(points.count(), POINTS_FOR_A_THREAD));
    block.clear();
    if threads == Threads::ONE || items_for(count) <= block.capacity() {
        block.try_reserve_exact(items_for(count))?;
        return Ok((0..count).step_by(BATCH).try_fold(Survey::EMPTY, |earlier, first| {
            block.resize(items_for(count.min(first + BATCH)), DVec3::ZERO);
            copy_batch(earlier, first, &mut block[items_for(first)..])
        }));
    }
    *block = memory::zeroed(items_for(count))?;
    let share = count.div_ceil(threads.count()).next_multiple_of(BATCH);
    let shares = block.chunks_mut(items_for(share)).enumerate();
    let surveys = threads.map(shares, |(rank, places)| {
        let mut batches = places.chunks_mut(items_for(BATCH)).zip((rank * share..).step_by(BATCH));
        batches
            .try_fold(Survey::EMPTY, |earlier, (places, first)| copy_batch(earlier, first, places))
    });
    Ok(surveys.into_iter().try_fold(Survey::EMPTY, |earlier, survey| Some(earlier.and(survey?))))
}
