//! Orders by one distance for each triangle. They cut nothing, and can be wrong where triangles are
//! large or close together.
//!
//! Distances are computed for five triangles at a time, which is 1.5 to 2.5 times as fast as one by
//! one (benchmark "TDOTRI 0").

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use glam::Vec3;

use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;
use crate::base::sort::{self, Keyed, ascending};
use crate::base::threads::Threads;
use crate::triangle_list::Triangle;
use crate::triangle_list::vectors::{self, GROUP, columns};

/// How many triangles a thread takes at a time.
const BATCH: usize = 1 << 15;

/// Which values come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum First {
    /// Ascending order.
    Least,
    /// Descending order.
    Greatest,
}

/// Fills `order` with the indices of `values` in sorted order. Ties keep their order, -0 equals +0,
/// and NaNs come last.
pub fn by_value(values: &[f32], first: First, order: &mut [u32]) -> Result<(), OutOfMemory> {
    let sign = if first == First::Least { 1.0 } else { -1.0 };
    let mut room: Vec<Keyed> = memory::zeroed(2 * values.len())?;
    let (items, spare) = room.split_at_mut(values.len());
    dispatch!(vector_level(), _ => {
        for (index, (item, value)) in items.iter_mut().zip(values).enumerate() {
            *item = Keyed::new(ascending(sign * value), index as u32);
        }
    });
    sort::sort_using(items, spare);
    dispatch!(vector_level(), _ => {
        order.iter_mut().zip(items).for_each(|(place, item)| *place = item.index());
    });
    Ok(())
}

/// Stores the squared distance from `eye` to each triangle's centroid.
pub fn to_centroids(triangles: &[Triangle], eye: Vec3, distances: &mut [f32], threads: Threads) {
    let batches = triangles.chunks(BATCH).zip(distances.chunks_mut(BATCH));
    threads.for_work(triangles.len(), 4 * BATCH).map(batches, |(triangles, distances)| {
        dispatch!(vector_level(), simd => measure_centroids(simd, triangles, eye, distances));
    });
}

/// Stores the squared distances from `eye` to each triangle's farthest and nearest corners.
pub fn to_corners(
    triangles: &[Triangle],
    eye: Vec3,
    [farthest, nearest]: [&mut [f32]; 2],
    threads: Threads,
) {
    let batches =
        triangles.chunks(BATCH).zip(farthest.chunks_mut(BATCH).zip(nearest.chunks_mut(BATCH)));
    threads.for_work(triangles.len(), 4 * BATCH).map(batches, |(triangles, distances)| {
        dispatch!(vector_level(), simd => measure_corners(simd, triangles, eye, distances));
    });
}

#[inline(always)]
fn measure_centroids<S: Simd>(simd: S, triangles: &[Triangle], eye: Vec3, distances: &mut [f32]) {
    vectors::for_groups(
        &triangles[..triangles.len().min(distances.len())],
        #[inline(always)]
        |group, place| {
            let [a, b, c] = corners(simd, group);
            store(squared_distances(simd, eye, (a + b + c) / 3.0), &mut distances[place]);
        },
    );
}

#[inline(always)]
fn measure_corners<S: Simd>(
    simd: S,
    triangles: &[Triangle],
    eye: Vec3,
    (farthest, nearest): (&mut [f32], &mut [f32]),
) {
    vectors::for_groups(
        &triangles[..triangles.len().min(farthest.len()).min(nearest.len())],
        #[inline(always)]
        |group, place| {
            let [a, b, c] = corners(simd, group);
            let (a, b) = (squared_distances(simd, eye, a), squared_distances(simd, eye, b));
            let c = squared_distances(simd, eye, c);
            let (most, least) = (a.simd_gt(b).select(a, b), a.simd_lt(b).select(a, b));
            store(most.simd_gt(c).select(most, c), &mut farthest[place.clone()]);
            store(least.simd_lt(c).select(least, c), &mut nearest[place]);
        },
    );
}

/// For each corner, the U of every triangle, then the V, then the W.
#[inline(always)]
fn corners<S: Simd>(simd: S, group: &[Triangle; GROUP]) -> [f32x16<S>; 3] {
    [
        columns::<S, 0, 1>(simd, group),
        columns::<S, 3, 1>(simd, group),
        columns::<S, 6, 1>(simd, group),
    ]
}

/// The squared distances of a group's points, in its first lanes. The sum runs from U to W: callers
/// rely on its exact bits.
#[inline(always)]
fn squared_distances<S: Simd>(simd: S, eye: Vec3, points: f32x16<S>) -> f32x16<S> {
    let offsets = f32x16::from_fn(simd, |lane| eye[lane / GROUP % 3]) - points;
    let squares = offsets * offsets;
    squares + squares.slide::<GROUP>(squares) + squares.slide::<{ 2 * GROUP }>(squares)
}

/// Writes as many of the first lanes as there are `places`.
#[inline(always)]
fn store<S: Simd>(values: f32x16<S>, places: &mut [f32]) {
    places.copy_from_slice(&values.as_slice()[..places.len()]);
}
