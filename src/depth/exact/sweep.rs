//! A first look at every triangle, cell by cell, which threads share.
//!
//! On a surface few triangles overlap one that is later in the depth sort, and the walk need not
//! search for what hides the others.

use crate::base::simd::vector_level;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::{Simd, dispatch};

use super::grid::{Cell, Grid, LANES};
use super::outline::Probe;
use super::scene::{Id, Scene};
use crate::base::memory::{self, OutOfMemory};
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
pub fn doubtful(scene: &Scene, grid: &Grid, threads: Threads) -> Result<Vec<bool>, OutOfMemory> {
    let doubtful: Vec<AtomicBool> = {
        let mut flags = memory::with_capacity(scene.triangle_count())?;
        flags.resize_with(scene.triangle_count(), AtomicBool::default);
        flags
    };
    let (level, threads) = (vector_level(), threads.for_work(doubtful.len(), 2 * REGION as usize));
    threads.map(grid.regions(REGION), |cells| {
        dispatch!(level, simd => sweep(simd, scene, grid, cells, &doubtful));
    });
    // This is done in place.
    Ok(doubtful.into_iter().map(AtomicBool::into_inner).collect())
}

#[inline(always)]
fn sweep<S: Simd>(simd: S, scene: &Scene, grid: &Grid, cells: &[Cell], doubtful: &[AtomicBool]) {
    let doubt = |rank: Id| doubtful[rank as usize].store(true, Ordering::Relaxed);
    let mut entries =
        cells.iter().flat_map(|&cell| (cell.head..cell.end).map(move |entry| (cell, entry)));
    // Reading them all at once lets the memory fetch many at a time.
    let ranks = entries.clone().map(|(_, entry)| grid.rank(entry));
    black_box(ranks.fold(0, |sum, rank| {
        sum ^ scene.outlines[rank as usize].any_bits() ^ scene.extent(rank).low
    }));
    let (mut earlier, mut later) = ([0; PAIRS + MOST_PAIRS], [0; PAIRS + MOST_ENTRIES]);
    let (mut tested, mut overlaps) = (0, 0);
    // Where most triangles overlap others, looking twice would only cost time.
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
                _ => doubt(rank),
            }
        }
        if count == 0 {
            return;
        }
        for (&rank, &other) in earlier.iter().zip(&later).take(count) {
            let probe = Probe::new(simd, &scene.outlines[rank as usize]);
            if !probe.is_apart_from(&scene.outlines[other as usize]) {
                doubt(rank);
                overlaps += 1;
            }
        }
        tested += count;
    }
    entries.for_each(|(_, entry)| doubt(grid.rank(entry)));
}
