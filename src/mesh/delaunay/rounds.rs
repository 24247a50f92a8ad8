//! The order in which to insert points: ever larger random samples, each along a curve.
//!
//! See Amenta, Choi and Rote, "Incremental Constructions con BRIO" (2003).

use std::ops::Range;

use crate::base::memory::{self, OutOfMemory};

/// Each round of insertion makes the mesh this many times larger.
const GROWTH: usize = 4;

/// Spare capacity, in vertices, so that adding a few to a finished mesh does not reallocate it.
pub const USUAL_EXTRAS: usize = 32;

/// Rearranges `items`, which are in Hilbert order, into the rounds in which to insert them.
pub fn deal_into_rounds(mut items: Vec<u32>) -> Result<Vec<u32>, OutOfMemory> {
    let mut rounds = memory::with_capacity(items.len() + USUAL_EXTRAS)?;
    rounds.resize(items.len(), 0);
    let (mut count, mut random) = (items.len(), 0u64);
    while count > 0 {
        // One of each group, picked at random, goes on to the earlier rounds.
        let groups = count / GROWTH;
        let (others, odd) = rounds[groups..count].split_at_mut(groups * (GROWTH - 1));
        odd.copy_from_slice(&items[groups * GROWTH..count]);
        for (group, others) in others.chunks_exact_mut(GROWTH - 1).enumerate() {
            random = random.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let (members, picked) = (&items[group * GROWTH..], (random >> 48) as usize % GROWTH);
            for (rank, other) in others.iter_mut().enumerate() {
                *other = members[rank + usize::from(rank >= picked)];
            }
            items[group] = members[picked];
        }
        count = groups;
    }
    Ok(rounds)
}

/// The rounds of `items` that [`deal_into_rounds`] has arranged, from the first.
pub fn rounds(items: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (first, count) = (items.start, items.len());
    (0..=count.max(1).ilog(GROWTH)).rev().map(move |later| {
        let end = count / GROWTH.pow(later);
        first + end / GROWTH..first + end
    })
}
