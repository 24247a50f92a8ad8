//! Asking for scattered memory in batches.
//!
//! The objects of a large hierarchy lie all over the heap. Read as they are needed, each costs a full
//! wait for memory; read in a tight loop beforehand, some thirty wait together.

use std::hint::black_box;
use std::ops::{Deref, Range};

use super::{Contents, Error, Geometry};
use crate::memory;

/// How many objects are asked for together.
pub(super) const BATCH: usize = 64;

/// So few objects are likely to be in the cache already.
pub(super) const FEW: usize = 2048;

/// Brings `value` into the cache.
#[inline(always)]
pub(super) fn touch<T: Copy>(value: T) {
    black_box(value);
}

/// Brings the start of the arrays of `geometries` into the cache. The processor follows on by itself.
#[inline]
pub(super) fn touch_arrays<'a>(geometries: impl Iterator<Item = &'a Geometry>) {
    const WORDS_PER_LINE: usize = 16;
    for words in geometries.map(Geometry::words) {
        let start = &words[..words.len().min(32 * WORDS_PER_LINE)];
        let lines = start.chunks(WORDS_PER_LINE).map(|line| line[0]);
        touch(lines.fold(words.last().copied().unwrap_or(0), |all, word| all ^ word));
    }
}

/// Brings `nodes` and their lists of edges into the cache.
#[inline]
pub(super) fn touch_lists(nodes: &[impl Deref<Target = Contents>]) {
    for contents in nodes {
        touch((
            contents.name().len(),
            contents.parts.len(),
            contents.children.len(),
            contents.draws,
        ));
    }
    for contents in nodes {
        for edge in contents.children().iter().take(BATCH) {
            touch((edge.child.address(), edge.transform.x_axis.x, edge.transform.translation.z));
        }
    }
}

/// Brings the geometries of `nodes` into the cache, but not their arrays.
#[inline]
pub(super) fn touch_geometries(nodes: &[impl Deref<Target = Contents>]) {
    for contents in nodes {
        contents
            .parts()
            .iter()
            .take(BATCH)
            .flat_map(|part| &part.geometry)
            .for_each(Geometry::touch);
    }
}

/// Brings the counts of the children of `nodes` into the cache.
#[inline]
pub(super) fn touch_children(nodes: &[impl Deref<Target = Contents>]) {
    for contents in nodes {
        contents.children().iter().for_each(|edge| touch(edge.child.standing().parents()));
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
