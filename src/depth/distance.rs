//! Orders by one number for each triangle. They cut nothing, and can be wrong where triangles are
//! large or close together.

use glam::{Mat3A, Vec3, Vec3A, Vec4};

use crate::geometry::sort::{self, Keyed, ascending};
use crate::memory::{self, OutOfMemory};
use crate::surfaces::Triangle;
use crate::threads::Threads;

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
    const FEW: usize = 16;
    let sign = if first == First::Least { 1.0 } else { -1.0 };
    if values.is_sorted_by(|a, b| sign * a <= sign * b) {
        order.iter_mut().zip(0..values.len() as u32).for_each(|(place, index)| *place = index);
        return Ok(());
    }
    // One block, which an allocator is likelier to keep for the next call than two.
    let (mut few, mut many) = ([Keyed::default(); 2 * FEW], Vec::new());
    if values.len() > FEW {
        many = memory::zeroed(2 * values.len())?;
    }
    let room = if many.is_empty() { &mut few[..2 * values.len()] } else { &mut many };
    let (items, spare) = room.split_at_mut(values.len());
    for (index, (item, value)) in items.iter_mut().zip(values).enumerate() {
        *item = Keyed::new(ascending(sign * value), index as u32);
    }
    sort::sort_using(items, spare);
    for (place, item) in order.iter_mut().zip(items) {
        *place = item.index();
    }
    Ok(())
}

/// Stores the squared distance from `eye` to each triangle's centroid.
pub fn to_centroids(triangles: &[Triangle], eye: Vec3, distances: &mut [f32], threads: Threads) {
    let batches = triangles.chunks(BATCH).zip(distances.chunks_mut(BATCH));
    threads.for_work(triangles.len(), 4 * BATCH).map(batches, |(triangles, distances)| {
        for (triangle, distance) in triangles.iter().zip(distances) {
            let [a, b, c] = corners(triangle);
            let squares = squares(eye, (a + b + c) / 3.0);
            *distance = squares.x + squares.y + squares.z;
        }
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
    threads.for_work(triangles.len(), 4 * BATCH).map(
        batches,
        |(triangles, (farthest, nearest))| {
            for (triangle, (farthest, nearest)) in
                triangles.iter().zip(farthest.iter_mut().zip(nearest))
            {
                let [a, b, c] = corners(triangle);
                let by_axis =
                    Mat3A::from_cols(squares(eye, a), squares(eye, b), squares(eye, c)).transpose();
                let distances = by_axis.x_axis + by_axis.y_axis + by_axis.z_axis;
                (*farthest, *nearest) = (distances.max_element(), distances.min_element());
            }
        },
    );
}

#[inline(always)]
fn corners(triangle: &Triangle) -> [Vec3A; 3] {
    // A fourth lane makes each one load.
    let floats: &[f32; 10] = bytemuck::cast_ref(triangle);
    let corner = |start: usize| Vec3A::from_vec4(Vec4::from_slice(&floats[start..]));
    [corner(0), corner(3), corner(6)]
}

/// Summed from left to right, these give TDPACK's bits.
#[inline(always)]
fn squares(eye: Vec3, point: Vec3A) -> Vec3A {
    let offset = Vec3A::from(eye) - point;
    offset * offset
}
