//! The surface on which a field has one value, by marching cubes.
//!
//! One pass in memory order reduces each node to a bit: low or high. The cells that the surface
//! crosses are then found a word at a time, and only their values are read again. Invariant: all the
//! cells round an edge compute its crossing to the same bits, so there are no cracks.
//!
//! After Lorensen and Cline, "Marching cubes: a high resolution 3D surface construction
//! algorithm" (1987).

use std::ops::Range;

use fearless_simd::dispatch;
use glam::{Vec4, vec4};

use super::Error;
use super::cases::{self, CASES};
use crate::base::memory;
use crate::base::simd::vector_level;
use crate::base::threads::Threads;
use crate::triangle_list::TriangleList;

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
const CELLS_PER_WORD: usize = u32::BITS as usize - 1;

const LEAST_NODES_PER_THREAD: usize = 200_000;

/// How many crossed cells are collected before their triangles are made. The loop that reads their
/// values then has no branch, so its cache misses overlap.
const BATCH: usize = 64;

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
    threads: Threads,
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
    let (threads, simd) = (threads.for_work(nu * nv * nw, LEAST_NODES_PER_THREAD), vector_level());
    let mut low = memory::zeroed(nu * nv * (nw - 1).div_ceil(CELLS_PER_WORD))?;
    threads.map(low.chunks_exact_mut(nu * nv).enumerate(), |(slab, words)| {
        dispatch!(simd, _ => field.classify(slab * CELLS_PER_WORD, level, words));
    });
    let grid = ClassifiedField { field, low: &low, level, style };
    let march = |layers, list: &mut TriangleList| dispatch!(simd, _ => grid.march(layers, list));
    if threads == Threads::ONE {
        march(0..nu - 1, list);
        return Ok(());
    }
    // Counting first gives each share of the layers its own place in the list.
    let width = (nu - 1).div_ceil(4 * threads.count());
    let shares = (0..nu - 1).step_by(width).map(|first| first..(first + width).min(nu - 1));
    let counts = threads.map(shares.clone(), |layers| dispatch!(simd, _ => grid.count(layers)));
    let mut free = list.claim(counts.iter().sum());
    let jobs = shares.zip(counts).map(|(layers, count)| {
        (layers, free.split_off_mut(..count.min(free.len())).unwrap_or_default())
    });
    threads.map(jobs, |(layers, records)| march(layers, &mut TriangleList::new(records, 0)));
    Ok(())
}

impl Field<'_> {
    /// Sets bit `k - first` of word `j * nu + i` for each low node `(i, j, k)` of a slab.
    #[inline(always)]
    fn classify(&self, first: usize, level: f32, words: &mut [u32]) {
        let [nu, _, nw] = self.axes.map(<[f32]>::len);
        let run = if self.row_length == nu { words.len() } else { nu };
        for k in first..nw.min(first + CELLS_PER_WORD + 1) {
            let bit = 1 << (k - first);
            for (j, row) in words.chunks_exact_mut(run).enumerate() {
                let values = &self.values[(k * self.rows + j) * self.row_length..];
                for (word, &value) in row.iter_mut().zip(values) {
                    *word |= if value <= level { bit } else { 0 };
                }
            }
        }
    }
}

/// A cell that has both low and high corners: its indices along V and W, and its case in the table.
#[derive(Clone, Copy, Default)]
struct CrossedCell {
    j: usize,
    k: usize,
    case: u8,
}

/// A field whose nodes have been classified.
struct ClassifiedField<'a> {
    field: &'a Field<'a>,
    low: &'a [u32],
    level: f32,
    style: f32,
}

/// Scratch space for a batch.
#[repr(C, align(64))]
struct BatchSpace {
    /// For each cell, the 32 numbers that a `RecordLayout` refers to. A mask bounds an index.
    numbers: [[Vec4; 8]; BATCH],
    /// For each triangle, its cell in the high 16 bits and its layout in the low.
    triangles: [u32; BATCH * cases::MOST_TRIANGLES + 8],
}

impl ClassifiedField<'_> {
    /// Visits the crossed cells of layer `i` along U, in order.
    #[inline(always)]
    fn for_crossed_cells(&self, i: usize, mut visit: impl FnMut(CrossedCell)) {
        let [nu, nv, nw] = self.field.axes.map(<[f32]>::len);
        for j in 0..nv - 1 {
            let (mut first, mut at) = (0, j * nu + i);
            while first < nw - 1 {
                let words = &self.low[at..at + nu + 2];
                // The four columns of nodes round a column of cells, two to a word.
                let pair = |n: usize| u64::from(words[n]) | u64::from(words[n + 1]) << 32;
                let (near, far) = (pair(0), pair(nu));
                let unlike = ((near ^ (near >> 32)) | (near ^ far) | (far ^ (far >> 32))) as u32;
                let cells = u32::MAX >> (32 - CELLS_PER_WORD.min(nw - 1 - first));
                let mut crossed = (unlike | unlike >> 1 | (near ^ near >> 1) as u32) & cells;
                while crossed != 0 {
                    let k = crossed.trailing_zeros();
                    crossed &= crossed - 1;
                    let ends = |pair: u64| pair >> k & (3 << 32 | 3);
                    let bits = ends(near) | ends(far) << 4;
                    visit(CrossedCell {
                        j,
                        k: first + k as usize,
                        case: (bits | bits >> 30) as u8,
                    });
                }
                (first, at) = (first + CELLS_PER_WORD, at + nu * nv);
            }
        }
    }

    /// How many triangles these layers have.
    #[inline(always)]
    fn count(&self, layers: Range<usize>) -> usize {
        let mut count = 0;
        for i in layers {
            self.for_crossed_cells(i, |cell| {
                count += usize::from(CASES.counts[usize::from(cell.case)])
            });
        }
        count
    }

    /// Appends the triangles of these layers.
    #[inline(always)]
    fn march(&self, layers: Range<usize>, list: &mut TriangleList) {
        let mut cells = [CrossedCell::default(); BATCH];
        let mut workspace = BatchSpace { numbers: [[Vec4::ZERO; 8]; BATCH], triangles: [0; _] };
        for i in layers {
            if list.is_full() {
                return;
            }
            let mut waiting = 0;
            self.for_crossed_cells(
                i,
                #[inline(always)]
                |cell| {
                    cells[waiting % BATCH] = cell;
                    waiting += 1;
                    if waiting == BATCH {
                        self.emit(i, &cells, &mut workspace, list);
                        waiting = 0;
                    }
                },
            );
            self.emit(i, &cells[..waiting], &mut workspace, list);
        }
    }

    /// Appends the triangles of a batch of `cells` in layer `i`.
    #[inline(always)]
    fn emit(
        &self,
        i: usize,
        cells: &[CrossedCell],
        workspace: &mut BatchSpace,
        list: &mut TriangleList,
    ) {
        let Field { axes: [u, v, w], values, row_length, rows } = *self.field;
        let (level, layer, style) =
            (finite_halves(Vec4::splat(self.level)), rows * row_length, self.style);
        let (u, mut count) = ([u[i], u[i + 1]], 0);
        for (slot, (cell, numbers)) in cells.iter().zip(&mut workspace.numbers).enumerate() {
            let face = |at: usize| {
                let values = &values[at..at + row_length + 2];
                finite_halves(vec4(
                    values[0],
                    values[1],
                    values[row_length],
                    values[row_length + 1],
                ))
            };
            let at = cell.k * layer + cell.j * row_length + i;
            let (a, b) = (face(at), face(at + layer));
            let (v, w) = ([v[cell.j], v[cell.j + 1]], [w[cell.k], w[cell.k + 1]]);
            numbers[0] = crossings(vec4(a.x, a.z, b.x, b.z), vec4(a.y, a.w, b.y, b.w), level, u);
            numbers[1] = crossings(vec4(a.x, b.x, a.y, b.y), vec4(a.z, b.z, a.w, b.w), level, v);
            numbers[2] = crossings(a, b, level, w);
            numbers[3] = vec4(u[0], u[1], v[0], v[1]);
            numbers[4] = vec4(w[0], w[1], style, 0.0);
            let case = usize::from(cell.case);
            let first = (slot << 16 | (case * cases::MOST_TRIANGLES)) as u32;
            // Writing eight, whatever the count, avoids a branch. The next cell overwrites the rest.
            workspace.triangles[count..count + 8]
                .copy_from_slice(&[0, 1, 2, 3, 4, 5, 6, 7].map(|n| first + n));
            count += usize::from(CASES.counts[case]);
        }
        for (record, &step) in list.claim(count).iter_mut().zip(&workspace.triangles) {
            let numbers: &[f32; 32] =
                bytemuck::cast_ref(&workspace.numbers[(step >> 16) as usize % BATCH]);
            let layout = &CASES.layouts.as_flattened()[step as u16 as usize];
            *record = bytemuck::cast(layout.map(|place| numbers[usize::from(place) % 32]));
        }
    }
}

/// Half of the nearest finite numbers, so that differences are finite. NaN counts as high.
#[inline]
fn finite_halves(values: Vec4) -> Vec4 {
    let capped = Vec4::select(values.cmplt(Vec4::MAX), values, Vec4::MAX);
    0.5 * capped.max(Vec4::MIN)
}

/// Where `level` falls on four parallel edges, whose values run from `from` at `near` to `to` at
/// `far`. An edge is always worked in this direction, so all four of its cells get the same bits.
#[inline]
fn crossings(from: Vec4, to: Vec4, level: Vec4, [near, far]: [f32; 2]) -> Vec4 {
    let share = (level - from) / (to - from);
    Vec4::select(share.cmplt(Vec4::ONE), near + share * (far - near), Vec4::splat(far))
}
