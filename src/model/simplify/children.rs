//! Step 7: the order of a node's children.

use std::cmp::Reverse;

use crate::memory::OutOfMemory;

/// What a child is sorted by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank<'a> {
    pub name: &'a [u8],
    pub parts: Reverse<u32>,
    pub children: Reverse<u32>,
}

/// The places of a node's children in sorted order, each with the first bytes of its name.
#[derive(Default)]
pub struct Order(Vec<(u128, u32)>);

impl Order {
    /// Sorts the places up to `count` by `rank`, stably.
    #[inline]
    pub fn sort<'a>(
        &mut self,
        count: usize,
        rank: impl Fn(usize) -> Rank<'a>,
    ) -> Result<(), OutOfMemory> {
        self.0.clear();
        self.0.try_reserve(count)?;
        self.0.extend((0..count).map(|place| {
            let (mut start, name) = ([0; 16], rank(place).name);
            let length = name.len().min(start.len());
            start[..length].copy_from_slice(&name[..length]);
            (u128::from_be_bytes(start), place as u32)
        }));
        let in_full = |place: u32| (rank(place as usize), place);
        self.0.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| in_full(a.1).cmp(&in_full(b.1))));
        Ok(())
    }

    /// Where the child that belongs `at` a place is now.
    #[inline]
    pub fn place(&self, at: usize) -> usize {
        self.0[at].1 as usize
    }

    /// Gives `swap` the exchanges that put the children in this order, which is then used up.
    #[inline]
    pub fn take_swaps(
        &mut self,
        mut swap: impl FnMut([u32; 2]) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        for start in 0..self.0.len() as u32 {
            // Round one cycle of the permutation, marking each place as settled.
            let mut at = start;
            loop {
                let from = std::mem::replace(&mut self.0[at as usize].1, at);
                if from == start {
                    break;
                }
                swap([at, from])?;
                at = from;
            }
        }
        Ok(())
    }
}
