//! An arena of many short arrays (rings, or the corners of faces) in a few large chunks.
//!
//! Chunks never move, and an array moves only when it outgrows its room. Callers `reserve` first, so
//! that the changes that follow cannot fail. Freed arrays are reused for requests of the same size.

use bytemuck::Pod;
use hashbrown::HashMap;

use super::stable_vec::addressable;
use crate::base::memory::{self, Grow, OutOfMemory};

const FIRST_CHUNK: usize = 192;
/// Chunks double up to this many items.
const LARGE_CHUNK: usize = 1 << 20;

/// The location of one array in a pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    /// The index of its chunk.
    pub chunk: u32,
    /// The offset of its first item in that chunk.
    pub start: u32,
    /// How many items it has.
    pub len: u32,
    /// How many it can hold without moving.
    pub room: u32,
}

impl Run {
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    /// The room to move to in order to hold `len` items, so that growing costs linear time.
    pub fn room_for(self, len: usize) -> usize {
        if self.room == 0 { len } else { len.next_power_of_two().max(8) }
    }
}

#[derive(Default)]
pub struct Pool<T> {
    chunks: Vec<Vec<T>>,
    /// Runs that were given back, by their room.
    spare: HashMap<u32, Vec<Run>>,
}

impl<T: Pod> Pool<T> {
    /// Makes sure that runs with `count` items of room in all can be had.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> Result<(), OutOfMemory> {
        if self.has_room(count) { Ok(()) } else { self.open_chunk(count) }
    }

    /// Whether `count` items of room are reserved.
    #[inline]
    pub fn has_room(&self, count: usize) -> bool {
        self.chunks.last().is_some_and(|chunk| chunk.capacity() - chunk.len() >= count)
    }

    #[cold]
    fn open_chunk(&mut self, count: usize) -> Result<(), OutOfMemory> {
        u32::try_from(count).map_err(|_| OutOfMemory)?;
        let usual = self.chunks.last().map_or(FIRST_CHUNK, |chunk| 2 * chunk.capacity());
        let capacity = usual.max(2 * count).min(LARGE_CHUNK).max(count);
        self.chunks.try_push(addressable(memory::with_capacity(capacity)?))
    }

    /// The size of each chunk.
    pub fn chunk_sizes(&self) -> impl ExactSizeIterator<Item = usize> {
        self.chunks.iter().map(Vec::capacity)
    }

    /// The last chunk, and the run of `len` items that would be appended to it in reserved space.
    #[inline]
    fn next_run(&mut self, len: usize) -> (&mut Vec<T>, Run) {
        let last = self.chunks.len() - 1;
        let chunk = &mut self.chunks[last];
        assert!(len <= chunk.capacity() - chunk.len());
        let (start, len) = (chunk.len() as u32, len as u32);
        (chunk, Run { chunk: last as u32, start, len, room: len })
    }

    /// A new run that holds `items`, in reserved space.
    #[inline]
    pub fn append(&mut self, items: &[T]) -> Run {
        let (chunk, run) = self.next_run(items.len());
        chunk.extend_from_slice(items);
        run
    }

    fn reuse(&mut self, room: usize) -> Option<Run> {
        let runs = self.spare.get_mut(&(room as u32))?;
        let run = runs.pop()?;
        Some(Run { len: run.room, ..run })
    }

    /// A run of `len` items of no particular value, in reserved space.
    pub fn take(&mut self, len: usize) -> Run {
        self.reuse(len).unwrap_or_else(|| {
            let (chunk, run) = self.next_run(len);
            chunk.resize(chunk.len() + len, T::zeroed());
            run
        })
    }

    /// A run that holds `items`, in reserved space.
    #[inline]
    pub fn store(&mut self, items: &[T]) -> Run {
        if self.spare.is_empty() {
            return self.append(items);
        }
        let run = self.take(items.len());
        self.get_mut(run).copy_from_slice(items);
        run
    }

    /// Frees `run` for reuse. If there is no memory to record that, it is simply not reused.
    pub fn release(&mut self, run: Run) {
        if run.room > 0 && self.spare.try_reserve(1).is_ok() {
            let _ = self.spare.entry(run.room).or_default().try_push(run);
        }
    }

    /// Moves `run` to reserved space with this much `room`.
    pub fn relocate(&mut self, run: Run, room: usize) -> Run {
        let moved = Run { len: run.len, ..self.take(room) };
        for place in 0..run.len as usize {
            self.get_mut(moved)[place] = self.get(run)[place];
        }
        self.release(run);
        moved
    }

    /// `run` with `len` items, of which the new ones are zero.
    pub fn resize(&mut self, mut run: Run, len: usize) -> Result<Run, OutOfMemory> {
        if len > run.room as usize {
            self.reserve(run.room_for(len))?;
            run = self.relocate(run, run.room_for(len));
        }
        let kept = len.min(run.len as usize);
        run.len = len as u32;
        self.get_mut(run)[kept..].fill(T::zeroed());
        Ok(run)
    }

    #[inline]
    pub fn get(&self, run: Run) -> &[T] {
        self.chunks.get(run.chunk as usize).and_then(|chunk| chunk.get(run.range())).unwrap_or(&[])
    }

    #[inline]
    pub fn get_mut(&mut self, run: Run) -> &mut [T] {
        let chunk = self.chunks.get_mut(run.chunk as usize);
        chunk.and_then(|chunk| chunk.get_mut(run.range())).unwrap_or(&mut [])
    }
}
