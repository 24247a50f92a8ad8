//! A first pass over the grid, shared among threads, that clears the triangles that need no search.
//!
//! A triangle is cleared if it overlaps none of later rank within its range of depth. On a surface
//! most do not, and this makes the whole twice as fast (benchmark row "smooth surface, 100352").

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::{Simd, dispatch};

use super::grid::{GridCell, ScreenGrid};
use super::numbers::LANES;
use super::progress::Id;
use super::scene::Scene;
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::{bits, vector_level};
use crate::base::threads::Threads;

/// The entries of the grid that a thread takes at a time.
const REGION: u32 = 1 << 11;
/// The pairs that are collected and then tested together, so that no branch comes between them.
const PAIRS: usize = 256;
/// A triangle is left to the traversal if it has more later entries than this within its depths,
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
    let level = vector_level();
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
    let (entries, extents) = (grid.entries(), &scene.extents[..]);
    let region = cells[0].head as usize..cells[cells.len() - 1].end as usize;
    // Flags the earlier triangle of each pair that may overlap, and returns how many those are.
    let test = |earlier: &[Id], later: &[Id], count: usize| {
        let mut overlaps = 0;
        let groups = earlier.as_chunks().0.iter().zip(later.as_chunks().0);
        for (start, (ours, theirs)) in (0..count).step_by(LANES).zip(groups) {
            for lane in bits(scene.may_overlap(ours, theirs, count - start)) {
                flag(ours[lane]);
                overlaps += 1;
            }
        }
        overlaps
    };
    let (mut earlier, mut later) =
        ([0; PAIRS + MOST_PAIRS + LANES], [0; PAIRS + MOST_PAIRS + LANES]);
    let (mut count, mut tested, mut overlaps) = (0, 0, 0);
    for &GridCell { head, end } in cells {
        let size = (end - head) as usize;
        let cell = entries.part(head, size);
        for entry in 0..size {
            if count >= PAIRS {
                overlaps += test(&earlier, &later, count);
                tested += std::mem::take(&mut count);
                // Once over a fifth of the pairs overlap, the rest of the region is left to the traversal.
                if overlaps > tested / 5 + PAIRS / 8 {
                    let rest = head as usize + entry..region.end;
                    return rest.for_each(|entry| flag(entries.rank(entry)));
                }
            }
            let (rank, start) = (cell.rank(entry), count);
            let far = extents[rank as usize].far;
            let mut skipped = 0;
            loop {
                earlier[count..][..LANES].fill(rank);
                let (found, is_last) =
                    cell.later(simd, [entry, skipped, size], far, &mut later[count..]);
                (count, skipped) = (count + found, skipped + LANES);
                if is_last {
                    break;
                }
                if skipped == MOST_ENTRIES || count - start > MOST_PAIRS {
                    flag(rank);
                    count = start;
                    break;
                }
            }
        }
    }
    test(&earlier, &later, count);
}
