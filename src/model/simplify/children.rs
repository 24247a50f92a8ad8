//! Step 7: the order of a node's children.

use std::cmp::Reverse;

use crate::memory::OutOfMemory;

/// What a child is sorted by. Most names are told apart without being read again.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank<'a> {
    /// The first bytes of its name, padded with zeros.
    start: u128,
    rest: Option<&'a [u8]>,
    /// Which tells padding from zeros in the name.
    start_length: u8,
    parts: Reverse<u32>,
    children: Reverse<u32>,
    place: u32,
}

impl<'a> Rank<'a> {
    /// The rank of the child that is now at `place`.
    #[inline]
    pub fn new(name: &'a [u8], parts: u32, children: u32, place: u32) -> Self {
        let mut start = [0; 16];
        let (first, rest) = name.split_at(name.len().min(start.len()));
        start.iter_mut().zip(first).for_each(|(to, &byte)| *to = byte);
        Self {
            start: u128::from_be_bytes(start),
            rest: Some(rest).filter(|rest| !rest.is_empty()),
            start_length: first.len() as u8,
            parts: Reverse(parts),
            children: Reverse(children),
            place,
        }
    }
}

/// A node's children in sorted order.
#[derive(Default)]
pub struct Order<'a>(Vec<Rank<'a>>);

impl<'a> Order<'a> {
    /// Sorts `children` in place of those that it had.
    #[inline]
    pub fn sort(
        &mut self,
        children: impl ExactSizeIterator<Item = Rank<'a>>,
    ) -> Result<(), OutOfMemory> {
        self.0.clear();
        self.0.try_reserve(children.len())?;
        self.0.extend(children);
        self.0.sort_unstable();
        Ok(())
    }

    /// Where the child that belongs `at` a place is now.
    #[inline]
    pub fn place(&self, at: usize) -> usize {
        self.0[at].place as usize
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
                let from = std::mem::replace(&mut self.0[at as usize].place, at);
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
