//! A hash table of vertex numbers, whose keys the caller holds.
//!
//! It uses open addressing, with linear probing over buckets of four entries (Knuth, "The Art of Computer
//! Programming", volume 3, section 6.4). An entry has a vertex in its low bits, and a *tag* of hash bits
//! above them. So a search reads one cache line, which can be prefetched, and nearly always finds its
//! answer without a branch. `hashbrown` has neither property (benchmark row "grid in order").
//!
//! Invariants: a bucket fills from its front, and at most 5/8 of the entries are not `EMPTY`.

use crate::base::memory::{self, OutOfMemory};

const EMPTY: u32 = u32::MAX;
/// An entry that was removed. Searches go on past it.
const REMOVED: u32 = u32::MAX - 1;
const BUCKET_LEN: usize = 4;

#[derive(Default)]
pub struct CellTable {
    /// Their number is a power of 2.
    buckets: Vec<[u32; BUCKET_LEN]>,
    /// The bits of an entry that hold its tag.
    tag_mask: u32,
    /// How many entries are not `EMPTY`.
    used: usize,
}

impl CellTable {
    /// An empty table for the vertices below `count`, and at least a quarter as many again.
    pub fn for_vertices(count: usize) -> Result<Self, OutOfMemory> {
        // While the table fits in the cache, a sparser one is rebuilt less often.
        let spread = if count < 1 << 13 { 8 } else { 2 };
        let entries = (spread * count).next_power_of_two().max(2 * BUCKET_LEN);
        let buckets = memory::filled([EMPTY; BUCKET_LEN], entries / BUCKET_LEN)?;
        Ok(Self { buckets, tag_mask: !(entries as u32 - 1), used: 0 })
    }

    /// Whether it can take `more` entries, for vertices below `count`.
    #[inline]
    pub fn has_room(&self, more: usize, count: usize) -> bool {
        8 * count.max(self.used + more) <= 5 * BUCKET_LEN * self.buckets.len()
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        hash as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash >> 32) as u32 & self.tag_mask
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        branches::prefetch_read_data::<_, 0>(self.buckets.as_ptr().wrapping_add(self.home(hash)));
    }

    /// A vertex that was probably entered with `hash`, or else a number above every vertex.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> usize {
        // Only an entry with the same tag is left with just its vertex.
        let ([a, b, c, d], tag) = (self.buckets[self.home(hash)], self.tag(hash));
        (a ^ tag).min(b ^ tag).min((c ^ tag).min(d ^ tag)) as usize
    }

    /// The place and the vertex of the first entry for `hash` that `accepts` takes. It may also be
    /// offered vertices that were entered with other hashes.
    #[inline(always)]
    pub fn find(&self, hash: u64, mut accepts: impl FnMut(u32) -> bool) -> Option<(usize, u32)> {
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        if self.guess(hash) > !self.tag_mask as usize && self.buckets[at][BUCKET_LEN - 1] == EMPTY {
            return None;
        }
        loop {
            let bucket = &self.buckets[at];
            let mut tagged = (0..BUCKET_LEN)
                .map(|lane| u32::from(bucket[lane] ^ tag < !self.tag_mask - 1) << lane)
                .sum::<u32>();
            while tagged != 0 {
                let lane = tagged.trailing_zeros() as usize % BUCKET_LEN;
                if accepts(bucket[lane] ^ tag) {
                    return Some((BUCKET_LEN * at + lane, bucket[lane] ^ tag));
                }
                tagged &= tagged - 1;
            }
            if bucket[BUCKET_LEN - 1] == EMPTY {
                return None;
            }
            at = self.home(at as u64 + 1);
        }
    }

    /// Enters `vertex`, for which there is room.
    #[inline(always)]
    pub fn insert(&mut self, hash: u64, vertex: u32) {
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        while self.buckets[at][BUCKET_LEN - 1] != EMPTY {
            at = self.home(at as u64 + 1);
        }
        let bucket = &mut self.buckets[at];
        let lane = usize::from(bucket[0] != EMPTY)
            + usize::from(bucket[1] != EMPTY)
            + usize::from(bucket[2] != EMPTY);
        bucket[lane] = tag | vertex;
        self.used += 1;
    }

    /// Gives the entry at `place` another vertex, or removes it.
    pub fn replace(&mut self, place: usize, vertex: Option<u32>) {
        let entry = &mut self.buckets.as_flattened_mut()[place];
        *entry = vertex.map_or(REMOVED, |vertex| *entry & self.tag_mask | vertex);
    }
}
