//! Finds which triangles of a list share each edge, by sorting the half-edges on their ends.

use crate::base::memory::{self, OutOfMemory};
use crate::base::sort::{CountingSort, Keyed};

/// Calls `visit` once for each edge that several half-edges lie on, with those half-edges as the
/// indices of its items, lowest first. All `corners` are below `vertex_count`.
#[inline]
pub fn for_each_shared_edge(
    corners: &[u32],
    vertex_count: usize,
    mut visit: impl FnMut(&[Keyed]) -> Result<(), OutOfMemory>,
) -> Result<(), OutOfMemory> {
    let edges = || {
        let directed = corners.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        directed.map(|(a, b)| (a.min(b) as usize, a.max(b)))
    };
    // A counting sort on the lower end leaves only each vertex's few edges to sort on the higher.
    let mut ends = memory::zeroed::<u32>(vertex_count)?;
    edges().for_each(|(low, _)| ends[low] += 1);
    let mut sorted = memory::zeroed(corners.len())?;
    let mut sort = CountingSort::new(&mut ends, &mut sorted);
    edges()
        .enumerate()
        .for_each(|(edge, (low, high))| sort.place(low, Keyed::new(high, edge as u32)));

    let mut start = 0;
    for end in ends {
        let fan = &mut sorted[std::mem::replace(&mut start, end as usize)..end as usize];
        fan.sort_unstable();
        for shared in fan.chunk_by(|a, b| a.key() == b.key()).filter(|shared| shared.len() > 1) {
            visit(shared)?;
        }
    }
    Ok(())
}
