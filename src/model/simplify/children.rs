//! Step 7: sorts a node's children by name, then by most parts, then by most children.
//!
//! It is a stable most-significant-digit radix sort on keys that are copied out of the children, so that no
//! comparison has to lock two nodes. Benchmark row: "100000 nodes, list".

use std::ops::Range;

use crate::base::memory::{Grow, OutOfMemory};
use crate::base::sort::{Keyed, sort};
use crate::model::Contents;
use crate::model::survey::{index_u32, usize_range};

/// Runs of up to this many children are sorted by comparison.
const FEW: usize = 12;

/// A stack of sort keys: those of the children of each node on the path to the present one.
///
/// A key is a list of words. Each word of the name has three of its bytes, and then how many bytes
/// were left (4 for "more"), so no key is a prefix of another. The two counts follow, inverted.
#[derive(Default)]
pub struct SortKeys {
    words: Vec<u32>,
    /// Each child's key, as a range of `words`.
    keys: Vec<Range<u32>>,
    order: Vec<u32>,
    keyed: Vec<Keyed>,
    scratch: Vec<Keyed>,
}

impl SortKeys {
    /// Where the keys of the next node's children start.
    #[inline]
    pub fn start(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub fn push(&mut self, child: &Contents) -> Result<(), OutOfMemory> {
        let (mut name, start) = (child.name(), index_u32(self.words.len())?);
        self.words.try_reserve(name.len() / 3 + 3)?;
        while let Some(&[a, b, c, _]) = name.first_chunk() {
            self.words.push(u32::from_be_bytes([a, b, c, 4]));
            name = &name[3..];
        }
        let byte = |at: usize| name.get(at).copied().unwrap_or(0);
        let last = u32::from_be_bytes([byte(0), byte(1), byte(2), name.len() as u8]);
        self.words.extend([
            last,
            !index_u32(child.parts.len())?,
            !index_u32(child.children.len())?,
        ]);
        self.keys.try_push(start..index_u32(self.words.len())?)
    }

    /// Pops the keys from `start` on, and returns the indices of their children in sorted order.
    #[inline]
    pub fn take_order(&mut self, start: usize) -> Result<&mut [u32], OutOfMemory> {
        let count = self.keys.len() - start;
        self.order.clear();
        self.order.try_extend(0..index_u32(count)?)?;
        // The runs of `order` that are still to be sorted, each with how many leading words its
        // keys share.
        let (mut next, mut runs) = (Some((0..count, 0)), Vec::new());
        while let Some((run, common)) = next {
            let rest =
                |index: u32| &self.words[usize_range(&self.keys[start + index as usize])][common..];
            let order = &mut self.order[run.clone()];
            if order.len() <= FEW {
                order.sort_unstable_by_key(|&index| (rest(index), index));
            } else if !rest(order[0]).is_empty() {
                self.keyed.clear();
                self.keyed
                    .try_extend(order.iter().map(|&index| Keyed::new(rest(index)[0], index)))?;
                sort(&mut self.keyed, &mut self.scratch)?;
                order.iter_mut().zip(&self.keyed).for_each(|(index, keyed)| *index = keyed.index());
                let mut first = run.start;
                for alike in self.keyed.chunk_by(|a, b| a.key() == b.key()) {
                    if alike.len() > 1 {
                        runs.try_push((first..first + alike.len(), common + 1))?;
                    }
                    first += alike.len();
                }
            }
            next = runs.pop();
        }
        self.words.truncate(self.keys[start].start as usize);
        self.keys.truncate(start);
        Ok(&mut self.order)
    }
}
