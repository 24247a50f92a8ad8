//! A uniform grid over the screen, which finds the triangles whose extents may occlude a given one.
//!
//! Invariant: each cell lists its triangles by rank, and so by least depth. A search therefore stops
//! at the first that is too far away, and the triangles that are already placed form a prefix.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, mask32x16, u32x16};

use super::extent::{Extent, GUARDS, SCREEN_UNITS};
use super::numbers::scattered;
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;

/// How many entries are looked at in one step. A list of candidates needs this much room to spare.
pub const LANES: usize = 16;
/// A tag is a rank, above two bits that say whether the triangle is also in the previous column and
/// in the previous row.
const TAG_BITS: u32 = 2;

/// The range of the grid's entries that one cell has.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct GridCell {
    /// The first entry that may not have been placed yet.
    pub head: u32,
    /// One past its last entry.
    pub end: u32,
}

/// The cells, and their entries as columns: the fields of an `Extent`, and a tag.
pub struct ScreenGrid {
    shape: GridShape,
    cells: Vec<GridCell>,
    low: Vec<u32>,
    high: Vec<u32>,
    near: Vec<f32>,
    tags: Vec<u32>,
}

/// The first and last column, then row, that `extent` touches.
#[inline]
fn covered(shape: GridShape, extent: &Extent) -> [[u32; 2]; 2] {
    let [[left, right], [bottom, top]] = extent.spans();
    let cell = |units: u32, axis: usize| units * shape[axis] / SCREEN_UNITS;
    [[cell(left, 0), cell(right, 0)], [cell(bottom, 1), cell(top, 1)]]
}

/// Calls `visit` with each cell that `extent` touches, and the low bits of its tag there.
#[inline(always)]
fn for_cells(shape: GridShape, extent: &Extent, mut visit: impl FnMut(usize, u32)) {
    let [[left, right], [bottom, top]] = covered(shape, extent);
    let (mut column, mut row) = (left, bottom);
    while row <= top {
        visit(
            (row * shape[0] + column) as usize,
            u32::from(column > left) | u32::from(row > bottom) << 1,
        );
        (column, row) = if column < right { (column + 1, row) } else { (left, row + 1) };
    }
}

/// The numbers of columns and rows.
type GridShape = [u32; 2];

/// How many cells `extent` touches.
#[inline(always)]
fn cell_count(shape: GridShape, extent: &Extent) -> u64 {
    let [[left, right], [bottom, top]] = covered(shape, extent);
    u64::from(right - left + 1) * u64::from(top - bottom + 1)
}

/// A shape whose cells are a few times the size of the median box, or larger if there would be over
/// four entries for each box.
fn choose_shape(extents: &[Extent]) -> GridShape {
    const SAMPLES: usize = 31;
    const BOXES_PER_CELL: u32 = 6;
    let count = extents.len();
    if count <= 4 * LANES {
        return [1, 1];
    }
    let mut shape = [0, 1].map(|axis| {
        let mut sizes: [u32; SAMPLES] = std::array::from_fn(|sample| {
            let [low, high] = extents[scattered(sample, count)].spans()[axis];
            high - low + 1
        });
        (SCREEN_UNITS / (BOXES_PER_CELL * *sizes.select_nth_unstable(SAMPLES / 2).1)).max(1)
    });
    let coarser = |shape: GridShape| shape.map(|cells| (cells * 2 / 3).max(1));
    while (shape[0] * shape[1]) as usize > count {
        shape = coarser(shape);
    }
    let entries = |shape| -> u64 {
        dispatch!(vector_level(), _ => extents.iter().map(|extent| cell_count(shape, extent)).sum())
    };
    while entries(shape) > 4 * count as u64 {
        shape = coarser(shape);
    }
    shape
}

impl ScreenGrid {
    /// The grid of triangles with these `extents` and `ranks`, which are in order of `near`.
    pub fn new(extents: &[Extent], ranks: impl Iterator<Item = u32>) -> Result<Self, OutOfMemory> {
        debug_assert!(extents.is_sorted_by(|a, b| a.near <= b.near));
        let shape = choose_shape(extents);
        let mut cells: Vec<GridCell> = memory::zeroed((shape[0] * shape[1]) as usize)?;
        for extent in extents {
            for_cells(shape, extent, |cell, _| cells[cell].end += 1);
        }
        let entries = cells
            .iter_mut()
            .fold(0, |head, cell| head + std::mem::replace(cell, GridCell { head, end: head }).end);
        let room = entries as usize + LANES;
        let (mut low, mut high) = (memory::zeroed(room)?, memory::zeroed(room)?);
        let (mut near, mut tags) = (memory::zeroed(room)?, memory::zeroed(room)?);
        for (rank, extent) in ranks.zip(extents) {
            for_cells(shape, extent, |cell, continues| {
                let at = cells[cell].end as usize;
                cells[cell].end += 1;
                (low[at], high[at], near[at]) = (extent.low, extent.high | GUARDS, extent.near);
                tags[at] = rank << TAG_BITS | continues;
            });
        }
        Ok(Self { shape, cells, low, high, near, tags })
    }

    /// Compares the entries from `at`, as far as `end`, with a polygon that has this `extent`, and
    /// whose tag in this cell has the low bits `continues`.
    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        at: u32,
        end: u32,
        extent: &Extent,
        continues: u32,
    ) -> Block<S> {
        let block = at as usize..at as usize + LANES;
        let tags = u32x16::from_slice(simd, &self.tags[block.clone()]);
        let inside = i32x16::from_fn(simd, |lane| lane as i32).simd_lt((end - at).cast_signed());
        let nearer =
            f32x16::from_slice(simd, &self.near[block.clone()]).simd_le(extent.far) & inside;
        let high = u32x16::splat(simd, extent.high | GUARDS);
        let meet = (u32x16::from_slice(simd, &self.high[block.clone()]) - extent.low)
            & (high - u32x16::from_slice(simd, &self.low[block]));
        // A pair that shares several cells counts only in the first.
        let hits = ((meet & GUARDS) | (tags & continues)).simd_eq(GUARDS) & nearer;
        Block { ranks: tags >> TAG_BITS, inside, hits, is_last: !nearer.all_true() }
    }

    /// Lists, once each, the triangles from rank `first` on whose extents may hide `extent`, except
    /// `own`. Returns how many, and the steps taken. `first` must never decrease.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        extent: &Extent,
        [first, own]: [u32; 2],
        found: &mut [u32],
    ) -> (usize, usize) {
        let (mut count, mut steps) = (0, 0);
        for_cells(
            self.shape,
            extent,
            #[inline(always)]
            |cell, continues| {
                let GridCell { head: mut at, end } = self.cells[cell];
                loop {
                    let block = self.compare(simd, at, end, extent, continues);
                    let passed = block.ranks.simd_lt(first) & block.inside;
                    self.cells[cell].head += passed.to_bitmask().count_ones();
                    count += append(
                        block.ranks,
                        block.hits & !passed & !block.ranks.simd_eq(own),
                        &mut found[count..],
                    );
                    (at, steps) = (at + LANES as u32, steps + 1);
                    if block.is_last {
                        break;
                    }
                }
            },
        );
        (count, steps)
    }

    /// The cells in runs, of which all but the last have at least `least` entries.
    pub fn regions(&self, least: u32) -> impl Iterator<Item = &[GridCell]> + Send {
        let mut cells = &self.cells[..];
        std::iter::from_fn(move || {
            let start = cells.first()?.head;
            let count = cells.partition_point(|cell| cell.head < start + least);
            cells.split_off(..count)
        })
    }

    /// The rank of the triangle of an entry.
    #[inline]
    pub fn rank(&self, entry: u32) -> u32 {
        self.tags[entry as usize] >> TAG_BITS
    }

    /// Lists the triangles after `entry` in its `cell` that may hide it, and returns how many.
    /// Returns `None` if that would take looking at more entries than `found` has room for.
    #[inline(always)]
    pub fn later<S: Simd>(
        &self,
        simd: S,
        cell: GridCell,
        entry: u32,
        far: f32,
        found: &mut [u32],
    ) -> Option<usize> {
        let at = entry as usize;
        let extent = Extent { low: self.low[at], high: self.high[at], near: self.near[at], far };
        let (continues, mut count) = (self.tags[at] % (1 << TAG_BITS), 0);
        for at in (entry + 1..).step_by(LANES).take(found.len() / LANES) {
            let block = self.compare(simd, at, cell.end, &extent, continues);
            count += append(block.ranks, block.hits, &mut found[count..]);
            if block.is_last {
                return Some(count);
            }
        }
        None
    }
}

/// How some consecutive entries compare with a polygon.
struct Block<S: Simd> {
    ranks: u32x16<S>,
    /// Those that are in the cell.
    inside: mask32x16<S>,
    /// Those that may hide it.
    hits: mask32x16<S>,
    /// No entry after these can.
    is_last: bool,
}

/// Puts the `chosen` lanes at the start of `list`, and returns how many they are.
#[inline(always)]
fn append<S: Simd>(values: u32x16<S>, chosen: mask32x16<S>, list: &mut [u32]) -> usize {
    values.compress(chosen).store_slice(&mut list[..LANES]);
    chosen.to_bitmask().count_ones() as usize
}
