//! Finds which faces share each edge, by sorting all edges on their ends.

use crate::base::memory::{self, OutOfMemory};
use crate::base::sort::{CountingSort, Keyed};

/// The ends and the number of each half-edge of the triangles with these `corners`.
#[inline]
pub fn half_edges(corners: &[u32]) -> impl Iterator<Item = ([u32; 2], u32)> + Clone {
    let triangles = corners.as_chunks().0.iter().zip((0..).step_by(3));
    triangles
        .flat_map(|(&[a, b, c], first)| [([a, b], first), ([b, c], first + 1), ([c, a], first + 2)])
}

/// Calls `visit` once for each pair of vertices that several of `edges` join, in either direction. Each
/// edge comes with a label, and `visit` gets those as the indices of its items, lowest first.
#[inline]
pub fn for_each_shared_edge(
    edges: impl Iterator<Item = ([u32; 2], u32)> + Clone,
    vertex_count: usize,
    mut visit: impl FnMut(&[Keyed]) -> Result<(), OutOfMemory>,
) -> Result<(), OutOfMemory> {
    // A counting sort on the lower end leaves only each vertex's few edges to sort on the higher.
    let (mut ends, mut count) = (memory::zeroed::<u32>(vertex_count)?, 0);
    edges.clone().for_each(|([a, b], _)| {
        ends[a.min(b) as usize] += 1;
        count += 1;
    });
    let mut sorted = memory::zeroed(count)?;
    let mut sort = CountingSort::new(&mut ends, &mut sorted);
    edges.for_each(|([a, b], label)| sort.place(a.min(b) as usize, Keyed::new(a.max(b), label)));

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
