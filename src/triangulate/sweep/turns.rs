//! Loops as monotone chains.

use super::before;
use crate::memory::OutOfMemory;
use crate::triangulate::outline::Outline;

/// A point at which a loop turns back: the start of two chains, or their end.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Its place in the outline, as the chain that arrives and the chain that leaves know it.
    pub places: [u32; 2],
    /// The chain that arrives. The one that leaves has the turn's own number.
    pub arriving: u32,
    pub is_start: bool,
}

/// Finds the turns of `outline`, and appends a copy of each chain that runs past the end of its
/// loop. False if a loop has fewer than three corners.
pub fn find_turns(outline: &mut Outline, turns: &mut Vec<Turn>) -> Result<bool, OutOfMemory> {
    turns.clear();
    let mut start = 0;
    for &end in &outline.ends {
        let (corners, first) = (&outline.points[start..end as usize], turns.len());
        let [_, _, .., last] = *corners else { return Ok(false) };
        let mut rightwards = before(last, corners[0]);
        for (block, run) in corners.chunks(64).enumerate() {
            let offset = 64 * block;
            let following = corners.get(offset + run.len()).unwrap_or(&corners[0]);
            let mut ways = u64::from(before(run[run.len() - 1], *following)) << (run.len() - 1);
            for (bit, pair) in run.windows(2).enumerate() {
                ways |= u64::from(before(pair[0], pair[1])) << bit;
            }
            let mut changes =
                (ways ^ (ways << 1 | u64::from(rightwards))) & u64::MAX >> (64 - run.len());
            rightwards = ways >> 63 == 1;
            turns.try_reserve(64)?;
            while changes != 0 {
                let bit = changes.trailing_zeros();
                let (place, arriving) =
                    ((start + offset) as u32 + bit, (turns.len() as u32).wrapping_sub(1));
                turns.push(Turn { places: [place; 2], arriving, is_start: ways >> bit & 1 == 1 });
                changes &= changes - 1;
            }
        }
        let last_chain = turns.len() as u32 - 1;
        let [first, .., last] = &mut turns[first..] else { return Ok(false) };
        let (tail, head) =
            (last.places[1] as usize..end as usize, start..first.places[0] as usize + 1);
        last.places[1] = outline.points.len() as u32;
        outline.points.try_reserve(tail.len() + head.len())?;
        outline.vertices.try_reserve(tail.len() + head.len())?;
        for part in [tail, head] {
            outline.points.extend_from_within(part.clone());
            outline.vertices.extend_from_within(part);
        }
        (first.places[0], first.arriving) = (outline.points.len() as u32 - 1, last_chain);
        start = end as usize;
    }
    Ok(true)
}
