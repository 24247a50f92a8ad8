//! The surface on which a field has one value.
//!
//! Marching cubes (Lorensen and Cline, 1987). One pass in memory order reduces each node to a bit;
//! the cells that the surface crosses are then found a word at a time, and only they are read again.

use std::array;

use glam::Vec3;

use super::cases::{self, CASES};
use super::{Error, TriangleList};
use crate::memory;

/// Values at the nodes of a grid.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The nodes' coordinates along U, V and W.
    pub axes: [&'a [f32]; 3],
    /// The value at node `(i, j, k)` is `values[(k * rows + j) * row_length + i]`.
    pub values: &'a [f32],
    /// The array's first dimension, no less than the number of nodes along U.
    pub row_length: usize,
    /// Its second, no less than the number along V.
    pub rows: usize,
}

/// The cells along W that one word covers. Its last node is also the next word's first.
const DEPTH: usize = u32::BITS as usize - 1;

/// Appends the surface between the nodes of `field` that are at most `level` and all others.
///
/// It has no cracks, and runs counterclockwise from the higher side if the axes increase. Cells come
/// with U the slowest index and W the fastest.
///
/// # Errors
/// If the values do not cover the grid, or there is no memory for a bit for each node.
pub fn isosurface(
    list: &mut TriangleList,
    field: &Field,
    level: f32,
    style: f32,
) -> Result<(), Error> {
    let [nu, nv, nw] = field.axes.map(<[f32]>::len);
    if nu < 2 || nv < 2 || nw < 2 {
        return Ok(());
    }
    let last_row = field.rows.saturating_mul(nw - 1).saturating_add(nv - 1);
    let needed = last_row.saturating_mul(field.row_length).saturating_add(nu);
    if field.row_length < nu || field.rows < nv || field.values.len() < needed {
        return Err(Error::ShortArray);
    }
    let mut low = memory::zeroed(nu * nv * (nw - 1).div_ceil(DEPTH))?;
    for (slab, words) in low.chunks_exact_mut(nu * nv).enumerate() {
        field.classify(slab * DEPTH, level, words);
    }
    for i in 0..nu - 1 {
        field.for_crossed_cells(&low, i, |cell, case| {
            let points = field.crossings(cell, level);
            let case = &CASES[case];
            for (record, edges) in list.claim(case.count.into()).iter_mut().zip(&case.triangles) {
                record.corners = edges.map(|edge| points[usize::from(edge)]);
                record.style = style;
            }
        });
        if list.is_full() {
            break;
        }
    }
    Ok(())
}

/// `value`, or the nearest finite number; NaN counts as high.
#[inline(always)]
fn finite(value: f32) -> f64 {
    let capped = if value < f32::MAX { value } else { f32::MAX };
    f64::from(if capped > f32::MIN { capped } else { f32::MIN })
}

impl Field<'_> {
    #[inline(always)]
    fn row(&self, j: usize, k: usize) -> &[f32] {
        &self.values[(k * self.rows + j) * self.row_length..]
    }

    /// Sets bit `k - first` of word `j * nu + i` for each low node `(i, j, k)` of a slab.
    fn classify(&self, first: usize, level: f32, words: &mut [u32]) {
        let [nu, _, nw] = self.axes.map(<[f32]>::len);
        for k in first..nw.min(first + DEPTH + 1) {
            let bit = 1 << (k - first);
            for (j, row) in words.chunks_exact_mut(nu).enumerate() {
                for (word, &value) in row.iter_mut().zip(self.row(j, k)) {
                    *word |= if value <= level { bit } else { 0 };
                }
            }
        }
    }

    /// Gives `visit` each cell at `i` that has both low and high corners, and the set of low ones.
    #[inline(always)]
    fn for_crossed_cells(&self, low: &[u32], i: usize, mut visit: impl FnMut([usize; 3], usize)) {
        let [nu, nv, nw] = self.axes.map(<[f32]>::len);
        for j in 0..nv - 1 {
            for (slab, first) in (0..nw - 1).step_by(DEPTH).enumerate() {
                let words = &low[(slab * nv + j) * nu + i..][..nu + 2];
                let [a, b, c, d] = [words[0], words[1], words[nu], words[nu + 1]];
                let (any, all) = (a | b | c | d, a & b & c & d);
                let cells = (1 << DEPTH.min(nw - 1 - first)) - 1;
                let mut crossed = (any | any >> 1) & !(all & all >> 1) & cells;
                while crossed != 0 {
                    let k = crossed.trailing_zeros();
                    crossed &= crossed - 1;
                    let ends = |word: u32| (word >> k & 1) | (word >> k & 2) << 3;
                    let case = ends(a) | ends(b) << 1 | ends(c) << 2 | ends(d) << 3;
                    visit([i, j, first + k as usize], case as usize);
                }
            }
        }
    }

    /// Where `level` falls on each edge of `cell` that it crosses.
    ///
    /// Each edge is worked from its lower index, so all four of its cells get the same bits.
    #[inline(always)]
    fn crossings(&self, cell @ [i, j, k]: [usize; 3], level: f32) -> [Vec3; 12] {
        let rows: [_; 4] = array::from_fn(|n| &self.row(j + n % 2, k + n / 2)[i..][..2]);
        let values: [_; 8] = array::from_fn(|corner| finite(rows[corner / 2][corner % 2]));
        let ends: [_; 3] = array::from_fn(|axis| &self.axes[axis][cell[axis]..][..2]);
        let level = finite(level);
        array::from_fn(|edge| {
            let (axis, corner) = (edge / 4, cases::start(edge));
            let (from, to) = (values[corner], values[corner | 1 << axis]);
            let share = (level - from) / (to - from);
            let share = if share > 0.0 { share } else { 0.0 };
            let (near, far) = (f64::from(ends[axis][0]), f64::from(ends[axis][1]));
            let mut point = Vec3::from_array(array::from_fn(|n| ends[n][corner >> n & 1]));
            point[axis] = (near + share * (far - near)) as f32;
            point
        })
    }
}
