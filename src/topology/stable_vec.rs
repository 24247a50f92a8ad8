//! Storage that never moves, so that the address of an item stays valid while the mesh grows.

use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::segments::{self, locate};

/// Marks the present buffer of `items` as one that may be written to by address, between borrows of it.
pub fn expose<T>(items: &mut Vec<T>) {
    items.as_mut_ptr().expose_provenance();
}

/// A growing array in segments that double in length. Room is reserved first, so a push cannot fail.
pub struct StableVec<T> {
    chunks: Vec<Vec<T>>,
    len: usize,
    capacity: usize,
}

impl<T> Default for StableVec<T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), len: 0, capacity: 0 }
    }
}

impl<T> StableVec<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Makes room for `total` items in all.
    pub fn reserve(&mut self, total: usize) -> Result<(), OutOfMemory> {
        let before = self.chunks.len();
        while segments::indices(self.chunks.len()).start < total {
            memory::with_capacity(segments::indices(self.chunks.len()).len())
                .and_then(|mut chunk| {
                    expose(&mut chunk);
                    self.chunks.try_push(chunk)
                })
                .inspect_err(|_| self.chunks.truncate(before))?;
        }
        self.capacity = segments::indices(self.chunks.len()).start;
        Ok(())
    }

    /// Appends `item`, for which there is room.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        let chunk = &mut self.chunks[locate(self.len).0];
        // Known not to grow, the push writes the item straight to its place.
        assert!(chunk.len() != chunk.capacity());
        chunk.push(item);
        self.len += 1;
    }

    /// Drops the items from `len` on, but keeps their memory.
    pub fn truncate(&mut self, len: usize) {
        for (chunk, items) in self.chunks.iter_mut().enumerate() {
            items.truncate(len.saturating_sub(segments::indices(chunk).start));
        }
        self.len = self.len.min(len);
    }

    /// The items of `range`, chunk by chunk.
    #[inline]
    pub fn slices(&self, mut range: std::ops::Range<usize>) -> impl Iterator<Item = &[T]> {
        std::iter::from_fn(move || {
            let (chunk, place) = locate(range.start);
            let len = range.len().min(segments::indices(chunk).len() - place);
            range.start += len;
            (len > 0).then(|| &self.chunks[chunk][place..place + len])
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.chunks.iter_mut().flatten()
    }
}

impl<T> std::ops::Index<usize> for StableVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        let (chunk, place) = locate(index);
        &self.chunks[chunk][place]
    }
}

impl<T> std::ops::IndexMut<usize> for StableVec<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let (chunk, place) = locate(index);
        &mut self.chunks[chunk][place]
    }
}
