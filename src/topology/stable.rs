//! A growing array whose items never move.

use crate::base::memory::{self, Grow, OutOfMemory};

/// The size of the first chunk. Each later one is twice the one before.
const FIRST: usize = 64;

pub struct Stable<T> {
    chunks: Vec<Vec<T>>,
    len: usize,
    capacity: usize,
}

impl<T> Default for Stable<T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), len: 0, capacity: 0 }
    }
}

/// The chunk of item `index`, and its place there.
#[inline(always)]
fn locate(index: usize) -> (usize, usize) {
    let shifted = index + FIRST;
    let top = (shifted | FIRST).ilog2();
    ((top - FIRST.ilog2()) as usize, shifted ^ 1 << top)
}

fn chunk_start(chunk: usize) -> usize {
    (FIRST << chunk) - FIRST
}

impl<T> Stable<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Makes room for `total` items in all.
    pub fn reserve(&mut self, total: usize) -> Result<(), OutOfMemory> {
        let before = self.chunks.len();
        while chunk_start(self.chunks.len()) < total {
            memory::with_capacity(FIRST << self.chunks.len())
                .and_then(|chunk| self.chunks.try_push(chunk))
                .inspect_err(|_| self.chunks.truncate(before))?;
        }
        self.capacity = chunk_start(self.chunks.len());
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
            items.truncate(len.saturating_sub(chunk_start(chunk)));
        }
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.len).then(|| &self[index])
    }

    /// The items of `range`, chunk by chunk.
    #[inline(always)]
    pub fn slices(&self, mut range: std::ops::Range<usize>) -> impl Iterator<Item = &[T]> {
        std::iter::from_fn(move || {
            let (chunk, place) = locate(range.start);
            let len = range.len().min((FIRST << chunk) - place);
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

    /// The index of the item at `address`.
    pub fn index_at(&self, address: usize) -> Option<usize> {
        self.chunks.iter().enumerate().rev().find_map(|(chunk, items)| {
            let place = address.wrapping_sub(items.as_ptr().addr()) / size_of::<T>();
            (place < items.len()).then(|| chunk_start(chunk) + place)
        })
    }
}

impl<T> std::ops::Index<usize> for Stable<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        let (chunk, place) = locate(index);
        &self.chunks[chunk][place]
    }
}

impl<T> std::ops::IndexMut<usize> for Stable<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let (chunk, place) = locate(index);
        &mut self.chunks[chunk][place]
    }
}
