//! An arena for the slots of many short rings, in a few large chunks.
//!
//! Chunks never move, and a ring moves only when it outgrows its room. Callers `reserve` first, so
//! that the changes that follow cannot fail. Freed runs are reused for requests of the same size.

use hashbrown::HashMap;

use super::MAX_NEIGHBORS;
use super::records::Slot;
use super::stable_vec::expose;
use crate::base::memory::{self, Grow, OutOfMemory};

const FIRST_CHUNK: usize = 192;
/// Chunks double up to this many slots.
const LARGE_CHUNK: usize = 1 << 20;

/// The location of one ring in a pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    /// The index of its chunk.
    pub chunk: u32,
    /// The offset of its first slot in that chunk.
    pub start: u32,
    /// How many slots it has.
    pub len: u16,
    /// How many it can hold without moving.
    pub room: u16,
}

impl Run {
    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    /// The room to move to in order to gain `more` slots, so that growing costs linear time.
    #[inline]
    pub fn room_to_gain(self, more: usize) -> usize {
        (self.len as usize + more).next_power_of_two().clamp(8, MAX_NEIGHBORS + 1)
    }
}

#[derive(Default)]
pub struct Pool {
    chunks: Vec<Vec<Slot>>,
    /// The index of the chunk that new runs are appended to.
    open: usize,
    /// Runs that were given back, by their room.
    spare: HashMap<u16, Vec<Run>>,
}

impl Pool {
    /// Makes sure that runs with `count` slots of room in all can be had.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> Result<(), OutOfMemory> {
        let open = self.chunks.get(self.open);
        if open.is_some_and(|chunk| chunk.capacity() - chunk.len() >= count) {
            return Ok(());
        }
        let usual = open.map_or(FIRST_CHUNK, |chunk| 2 * chunk.capacity());
        let capacity = usual.max(2 * count).min(LARGE_CHUNK).max(count);
        self.open = self.add_chunk(memory::with_capacity(capacity)?)? as usize;
        Ok(())
    }

    /// Takes `chunk`, and returns its index. The caller may make runs of the slots that it has.
    #[cold]
    pub fn add_chunk(&mut self, mut chunk: Vec<Slot>) -> Result<u32, OutOfMemory> {
        u32::try_from(chunk.capacity()).map_err(|_| OutOfMemory)?;
        expose(&mut chunk);
        self.chunks.try_push(chunk)?;
        Ok(self.chunks.len() as u32 - 1)
    }

    /// All the slots of chunk `index`.
    #[inline]
    pub fn chunk_mut(&mut self, index: u32) -> &mut [Slot] {
        &mut self.chunks[index as usize]
    }

    /// A run of `len` slots of no particular value, in reserved space.
    #[inline]
    fn take(&mut self, len: usize) -> Run {
        let room = len as u16;
        if let Some(run) = self.spare.get_mut(&room).and_then(Vec::pop) {
            return Run { len: room, ..run };
        }
        let chunk = &mut self.chunks[self.open];
        assert!(len <= chunk.capacity() - chunk.len());
        let start = chunk.len();
        chunk.resize(start + len, Slot::default());
        Run { chunk: self.open as u32, start: start as u32, len: room, room }
    }

    /// A run that holds `slots`, in reserved space.
    #[inline]
    pub fn store(&mut self, slots: &[Slot]) -> Run {
        let run = self.take(slots.len());
        self.get_mut(run).copy_from_slice(slots);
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

    /// `run` with `len` slots, at most `MAX_NEIGHBORS`, of which the new ones are zero.
    pub fn resize(&mut self, mut run: Run, len: usize) -> Result<Run, OutOfMemory> {
        if len > run.room as usize {
            let room = if run.room == 0 { len } else { run.room_to_gain(len - run.len as usize) };
            self.reserve(room)?;
            run = self.relocate(run, room);
        }
        let kept = len.min(run.len as usize);
        run.len = len as u16;
        self.get_mut(run)[kept..].fill(Slot::default());
        Ok(run)
    }

    #[inline]
    pub fn get(&self, run: Run) -> &[Slot] {
        self.chunks.get(run.chunk as usize).and_then(|chunk| chunk.get(run.range())).unwrap_or(&[])
    }

    #[inline]
    pub fn get_mut(&mut self, run: Run) -> &mut [Slot] {
        let chunk = self.chunks.get_mut(run.chunk as usize);
        chunk.and_then(|chunk| chunk.get_mut(run.range())).unwrap_or(&mut [])
    }
}
