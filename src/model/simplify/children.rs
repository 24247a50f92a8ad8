//! Sorts a node's children by name, then by most parts, then by most children. Ties keep their
//! order. This is step 7 of simplifying a model; the parent module lists the steps.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::memory::{Grow, OutOfMemory};
use crate::model::Contents;
use crate::model::lists::index_u32;

/// What one child is sorted by.
struct SortKey {
    /// The first bytes of its name, padded with zeros. They settle most comparisons.
    prefix: u128,
    /// Its name, as a range of [`SortKeys::names`].
    name: Range<usize>,
    /// Its numbers of parts and of children.
    counts: Reverse<[usize; 2]>,
}

/// A stack of the keys of the children of each node on the path to the present one.
///
/// Keys are copied out of the children as they are visited, so that a comparison locks no node.
#[derive(Default)]
pub struct SortKeys {
    names: Vec<u8>,
    keys: Vec<SortKey>,
    order: Vec<u32>,
}

impl SortKeys {
    /// Where the keys of the next node's children start.
    pub fn start(&self) -> usize {
        self.keys.len()
    }

    /// Pushes the key of the next child.
    pub fn push(&mut self, child: &Contents) -> Result<(), OutOfMemory> {
        let start = self.names.len();
        self.names.try_extend(child.name().iter().copied())?;
        let counts = Reverse([child.parts.len(), child.children.len()]);
        let mut prefix = [0; 16];
        prefix.iter_mut().zip(child.name()).for_each(|(to, &byte)| *to = byte);
        self.keys.try_push(SortKey {
            prefix: u128::from_be_bytes(prefix),
            name: start..self.names.len(),
            counts,
        })
    }

    /// Pops the keys from `start` on, and returns the indices of their children in sorted order.
    pub fn take_order(&mut self, start: usize) -> Result<&mut [u32], OutOfMemory> {
        let keys = &self.keys[start..];
        self.order.clear();
        self.order.try_extend(0..index_u32(keys.len())?)?;
        // The stable sort would allocate, and abort if it could not.
        self.order.sort_unstable_by(|&a, &b| {
            let (first, second) = (&keys[a as usize], &keys[b as usize]);
            let rest = |key: &SortKey, index| (&self.names[key.name.clone()], key.counts, index);
            first.prefix.cmp(&second.prefix).then_with(|| rest(first, a).cmp(&rest(second, b)))
        });
        self.names.truncate(keys[0].name.start);
        self.keys.truncate(start);
        Ok(&mut self.order)
    }
}
