//! A uniform grid over the screen, which finds the triangles whose extents may occlude a given one.
//!
//! Invariant: each cell lists its triangles by rank, and so by least depth. A search therefore stops
//! at the first that is too far away, and the triangles that are already placed form a prefix.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, mask32x16, u32x16};

use super::extent::{Extent, GUARDS, SCREEN_UNITS};
use super::numbers::{LANES, scattered};
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;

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

/// The cells and their entries.
pub struct ScreenGrid {
    shape: GridShape,
    cells: Vec<GridCell>,
    /// Each entry's `low`, `high` and `near`, as in an `Extent`, and its tag.
    columns: [Vec<u32>; 4],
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
/// four entries for each box. Also returns the number of entries.
fn choose_shape(extents: &[Extent]) -> (GridShape, usize) {
    const SAMPLES: usize = 31;
    const BOXES_PER_CELL: u32 = 6;
    let count = extents.len();
    if count <= 4 * LANES {
        return ([1, 1], count);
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
    loop {
        match entries(shape) {
            entries if entries <= 4 * count as u64 => return (shape, entries as usize),
            _ => shape = coarser(shape),
        }
    }
}

/// For each of `extents` in turn, each cell that it touches, above the low bits of its tag there.
/// There are `count` in all. Only an extent's first cell has no such bit set.
fn list_cells(shape: GridShape, extents: &[Extent], count: usize) -> Result<Vec<u32>, OutOfMemory> {
    let (mut list, mut listed) = (memory::zeroed(count + 4)?, 0);
    let [across, up] = [1 << TAG_BITS | 1, shape[0] << TAG_BITS | 2];
    for extent in extents {
        let [[left, right], [bottom, top]] = covered(shape, extent);
        let (wide, tall) = ((right - left) as usize, (top - bottom) as usize);
        if wide | tall > 1 {
            for_cells(shape, extent, |cell, continues| {
                list[listed] = (cell as u32) << TAG_BITS | continues;
                listed += 1;
            });
            continue;
        }
        // Most touch one, two or four cells, and which is hard to predict.
        let first = (bottom * shape[0] + left) << TAG_BITS;
        let second = first + std::hint::select_unpredictable(wide == 1, across, up);
        list[listed..listed + 4].copy_from_slice(&[first, second, first + up, first + up + across]);
        listed += 1 << (wide + tall);
    }
    list.truncate(count);
    Ok(list)
}

impl ScreenGrid {
    /// The grid of triangles with these `extents`, which are in order of `near`. `rank` gives the
    /// rank of each from its index.
    pub fn new(extents: &[Extent], rank: impl Fn(usize) -> u32) -> Result<Self, OutOfMemory> {
        debug_assert!(extents.is_sorted_by(|a, b| a.near <= b.near));
        let (shape, count) = choose_shape(extents);
        let list = list_cells(shape, extents, count)?;
        let mut cells: Vec<GridCell> = memory::zeroed((shape[0] * shape[1]) as usize)?;
        list.iter().for_each(|&item| cells[(item >> TAG_BITS) as usize].end += 1);
        cells
            .iter_mut()
            .fold(0, |head, cell| head + std::mem::replace(cell, GridCell { head, end: head }).end);
        let column = || memory::zeroed(count + LANES);
        let mut columns = [column()?, column()?, column()?, column()?];
        let [low, high, near, tags] = columns.each_mut().map(|column| &mut column[..count]);
        let mut seen = 0;
        for item in list {
            let (cell, continues) =
                (&mut cells[(item >> TAG_BITS) as usize], item % (1 << TAG_BITS));
            seen += usize::from(continues == 0);
            let (at, extent) = (cell.end as usize, extents[seen - 1]);
            cell.end += 1;
            (low[at], high[at], near[at]) =
                (extent.low, extent.high | GUARDS, extent.near.to_bits());
            tags[at] = rank(seen - 1) << TAG_BITS | continues;
        }
        Ok(Self { shape, cells, columns })
    }

    /// Lists, once each, the triangles from rank `first` on whose extents may hide `extent`, except
    /// `own`. Returns how many, and the steps taken. `first` must never decrease, and `found` needs
    /// [`LANES`] places to spare.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        extent: &Extent,
        [first, own]: [u32; 2],
        found: &mut [u32],
    ) -> (usize, usize) {
        let (entries, mut count, mut steps) = (Entries::of(&self.columns), 0, 0);
        for_cells(
            self.shape,
            extent,
            #[inline(always)]
            |cell, continues| {
                let GridCell { head: mut at, end } = self.cells[cell];
                loop {
                    let block = entries.compare(simd, at as usize, end as usize, extent, continues);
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

    /// The entries.
    #[inline(always)]
    pub fn entries(&self) -> Entries<'_> {
        Entries::of(&self.columns)
    }
}

/// The columns of a grid as slices of one length, so that a tight loop needs few bounds checks.
#[derive(Clone, Copy)]
pub struct Entries<'a> {
    low: &'a [u32],
    high: &'a [u32],
    near: &'a [u32],
    tags: &'a [u32],
}

impl<'a> Entries<'a> {
    #[inline(always)]
    fn of([low, high, near, tags]: &'a [Vec<u32>; 4]) -> Self {
        Self { low: &low[..tags.len()], high: &high[..tags.len()], near: &near[..tags.len()], tags }
    }

    /// Compares the entries from `at`, as far as `end`, with a polygon that has this `extent`, and
    /// whose tag in this cell has the low bits `continues`.
    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        at: usize,
        end: usize,
        extent: &Extent,
        continues: u32,
    ) -> EntryBlock<S> {
        let block = at..at + LANES;
        let tags = u32x16::from_slice(simd, &self.tags[block.clone()]);
        let inside = i32x16::from_fn(simd, |lane| lane as i32).simd_lt((end - at) as i32);
        let nearer = f32x16::from_bits(u32x16::from_slice(simd, &self.near[block.clone()]))
            .simd_le(extent.far)
            & inside;
        let high = u32x16::splat(simd, extent.high | GUARDS);
        let meet = (u32x16::from_slice(simd, &self.high[block.clone()]) - extent.low)
            & (high - u32x16::from_slice(simd, &self.low[block]));
        // A pair that shares several cells counts only in the first.
        let hits = ((meet & GUARDS) | (tags & continues)).simd_eq(GUARDS) & nearer;
        EntryBlock { ranks: tags >> TAG_BITS, inside, hits, is_last: !nearer.all_true() }
    }

    /// The rank of the triangle of an entry.
    #[inline]
    pub fn rank(&self, entry: usize) -> u32 {
        self.tags[entry] >> TAG_BITS
    }

    /// The `count` entries from `first` on, and those that a block may read past them.
    #[inline(always)]
    pub fn part(&self, first: u32, count: usize) -> Self {
        let part = |column: &'a [u32]| &column[first as usize..][..count + LANES];
        Self {
            low: part(self.low),
            high: part(self.high),
            near: part(self.near),
            tags: part(self.tags),
        }
    }

    /// Of the block of entries `skipped` after the next from `entry`, as far as `end`, lists the
    /// triangles that may hide that of `entry`, whose greatest depth is `far`.
    ///
    /// Returns how many they are, and whether no later entry can.
    #[inline(always)]
    pub fn later<S: Simd>(
        &self,
        simd: S,
        [entry, skipped, end]: [usize; 3],
        far: f32,
        found: &mut [u32],
    ) -> (usize, bool) {
        let extent = Extent { low: self.low[entry], high: self.high[entry], near: 0.0, far };
        let continues = self.tags[entry] % (1 << TAG_BITS);
        let block = self.compare(simd, entry + 1 + skipped, end, &extent, continues);
        (append(block.ranks, block.hits, found), block.is_last)
    }
}

/// How some consecutive entries compare with a polygon.
struct EntryBlock<S: Simd> {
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
