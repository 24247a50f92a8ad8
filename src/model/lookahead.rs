//! Asking for scattered memory in batches.
//!
//! The objects of a large hierarchy lie all over the heap. Read as they are needed, each costs a full
//! wait for memory; read in a tight loop beforehand, some thirty wait together.

use std::hint::black_box;
use std::ops::Range;

use super::{Contents, Error};
use crate::memory;

/// How many objects are asked for together.
pub(super) const BATCH: usize = 32;

/// So few objects are likely to be in the cache already.
pub(super) const FEW: usize = 2048;

/// Brings `value` into the cache.
#[inline(always)]
pub(super) fn touch<T: Copy>(value: T) {
    black_box(value);
}

/// Brings the start of an array into the cache. The processor follows a longer one by itself.
#[inline(always)]
pub(super) fn touch_words(words: &[u32]) {
    let start = &words[..words.len().min(512)];
    touch(start.iter().step_by(16).chain(start.last()).fold(0, |all, word| all ^ word));
}

/// Brings the names, edges and geometries of `nodes` into the cache.
#[inline]
pub(super) fn touch_contents<'a>(nodes: impl Iterator<Item = &'a Contents> + Clone) {
    for contents in nodes.clone() {
        touch((contents.name().len(), contents.parts().len(), contents.children().len()));
    }
    for contents in nodes.clone() {
        touch(contents.name().first().copied());
        for edge in contents.children().iter().take(BATCH) {
            touch((edge.child.address(), edge.transform.x_axis.x, edge.transform.translation.z));
        }
    }
    for part in nodes.flat_map(|contents| contents.parts().iter().take(BATCH)) {
        part.geometry.iter().for_each(|geometry| geometry.touch());
    }
}

/// Which batches of a list have been asked for.
///
/// A depth-first walk takes the nodes of each level from left to right, so in a list that is in
/// breadth-first order it soon wants the neighbours of any that it meets.
pub(super) struct Lookahead {
    is_fetched: Vec<bool>,
    length: usize,
}

impl Lookahead {
    pub fn new(length: usize) -> Result<Self, Error> {
        let batches = if length > FEW { length.div_ceil(BATCH) } else { 0 };
        Ok(Self { is_fetched: memory::filled(false, batches)?, length })
    }

    /// The batch that `place` is in, unless that has been asked for.
    #[inline(always)]
    pub fn batch_of(&mut self, place: usize) -> Option<Range<usize>> {
        let is_fetched = self.is_fetched.get_mut(place / BATCH)?;
        let start = place - place % BATCH;
        (!std::mem::replace(is_fetched, true)).then(|| start..self.length.min(start + BATCH))
    }
}
