//! A first pass over the grid, shared among threads, that clears the triangles that need no search.
//!
//! A triangle is cleared if it overlaps none of later rank within its range of depth. On a surface
//! most do not, and this makes the whole 1.5 times as fast (benchmark row "smooth surface").

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::{Simd, dispatch};

use super::grid::{GridCell, LANES, ScreenGrid};
use super::projection::Probe;
use super::scene::{Id, Scene};
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;
use crate::base::threads::Threads;

/// The entries of the grid that a thread takes at a time.
const REGION: u32 = 1 << 11;
/// The pairs that are collected and then tested together, so that no branch comes between them.
const PAIRS: usize = 256;
/// A triangle is left to the walk if it has more later entries than this within its depths,
const MOST_ENTRIES: usize = 12 * LANES;
/// or more than this whose boxes meet its own.
const MOST_PAIRS: usize = 2 * LANES;

/// For each triangle, false only if it overlaps none of later rank that is within its depths.
pub fn needs_search(
    scene: &Scene,
    grid: &ScreenGrid,
    threads: Threads,
) -> Result<Vec<bool>, OutOfMemory> {
    let needs_search: Vec<AtomicBool> = {
        let mut flags = memory::with_capacity(scene.triangle_count())?;
        flags.resize_with(scene.triangle_count(), AtomicBool::default);
        flags
    };
    let (level, threads) =
        (vector_level(), threads.for_work(needs_search.len(), 2 * REGION as usize));
    threads.map(grid.regions(REGION), |cells| {
        dispatch!(level, simd => sweep(simd, scene, grid, cells, &needs_search));
    });
    // `collect` reuses the allocation, so it cannot run out of memory.
    Ok(needs_search.into_iter().map(AtomicBool::into_inner).collect())
}

#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    scene: &Scene,
    grid: &ScreenGrid,
    cells: &[GridCell],
    needs_search: &[AtomicBool],
) {
    let flag = |rank: Id| needs_search[rank as usize].store(true, Ordering::Relaxed);
    let mut entries =
        cells.iter().flat_map(|&cell| (cell.head..cell.end).map(move |entry| (cell, entry)));
    // Touching the region's triangles in one tight loop overlaps the cache misses. That is worth a
    // factor of 1.5 or more on "smooth surface".
    let ranks = entries.clone().map(|(_, entry)| grid.rank(entry));
    black_box(ranks.fold(0, |sum, rank| {
        sum ^ scene.projections[rank as usize].any_bits() ^ scene.extent(rank).low
    }));
    let (mut earlier, mut later) = ([0; PAIRS + MOST_PAIRS], [0; PAIRS + MOST_ENTRIES]);
    let (mut tested, mut overlaps) = (0, 0);
    // Once over a fifth of the pairs overlap, the rest of the region is left to the walk.
    while overlaps <= tested / 5 + PAIRS / 8 {
        let mut count = 0;
        while count < PAIRS
            && let Some((cell, entry)) = entries.next()
        {
            let rank = grid.rank(entry);
            earlier[count..][..MOST_PAIRS].fill(rank);
            match grid.later(
                simd,
                cell,
                entry,
                scene.extent(rank).far,
                &mut later[count..][..MOST_ENTRIES],
            ) {
                Some(found @ ..=MOST_PAIRS) => count += found,
                _ => flag(rank),
            }
        }
        if count == 0 {
            return;
        }
        for (&rank, &other) in earlier.iter().zip(&later).take(count) {
            let probe = Probe::new(simd, &scene.projections[rank as usize]);
            if !(probe.is_apart_from(&scene.projections[other as usize])
                || scene.is_line(rank) && scene.is_line(other))
            {
                flag(rank);
                overlaps += 1;
            }
        }
        tested += count;
    }
    entries.for_each(|(_, entry)| flag(grid.rank(entry)));
}
