//! Orders by one number for each triangle. They cut nothing, and can be wrong where triangles are
//! large or close together.

use glam::{Vec3, Vec3A};

use crate::geometry::sort::{self, Keyed, ascending};
use crate::memory::{self, OutOfMemory};
use crate::surfaces::Triangle;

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
    let mut items = memory::with_capacity(values.len())?;
    let indexed = values.iter().enumerate();
    items.extend(indexed.map(|(index, value)| Keyed::new(ascending(sign * value), index as u32)));
    sort::sort(&mut items, &mut Vec::new())?;
    for (place, item) in order.iter_mut().zip(&items) {
        *place = item.index();
    }
    Ok(())
}

/// Stores the squared distance from `eye` to each triangle's centroid.
pub fn to_centroids(records: &[Triangle], eye: Vec3, distances: &mut [f32]) {
    for (record, distance) in records.iter().zip(distances) {
        let [a, b, c] = corners(record);
        *distance = squared_length(Vec3A::from(eye) - (a + b + c) / 3.0);
    }
}

/// Stores the squared distances from `eye` to each triangle's farthest and nearest corners.
pub fn to_corners(records: &[Triangle], eye: Vec3, farthest: &mut [f32], nearest: &mut [f32]) {
    for ((record, farthest), nearest) in records.iter().zip(farthest).zip(nearest) {
        let [a, b, c] = corners(record).map(|corner| squared_length(Vec3A::from(eye) - corner));
        (*farthest, *nearest) = (a.max(b).max(c), a.min(b).min(c));
    }
}

#[inline(always)]
fn corners(record: &Triangle) -> [Vec3A; 3] {
    // A fourth lane makes each one load.
    let floats: &[f32; 10] = bytemuck::cast_ref(record);
    [0, 3, 6].map(|start| Vec3A::from_vec4(glam::Vec4::from_slice(&floats[start..])))
}

/// Summed from left to right, which gives TDPACK's bits.
#[inline(always)]
fn squared_length(vector: Vec3A) -> f32 {
    let squares = vector * vector;
    squares.x + squares.y + squares.z
}
