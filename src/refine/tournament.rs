//! Finds the greatest of many keys that keep changing.
//!
//! Invariant: each key above the first level is the greatest of a group in the level below. Unlike a
//! heap, it has no stale entries, and a few keys are one plain list that is scanned without a branch.
//!
//! Benchmark row: "footprints, one each, to a count".

use crate::base::memory::{Grow, OutOfMemory};

/// The keys in a group.
const GROUP: usize = 16;

/// A level of up to so many keys is quicker to scan than to keep another above it.
const MOST_AT_TOP: usize = 4 * GROUP;

/// Enough levels for any `u32` count of keys.
const MOST_LEVELS: usize = 8;

/// Numbered keys, which are 0 until they are set.
#[derive(Default)]
pub struct Tournament {
    levels: [Vec<u128>; MOST_LEVELS],
    /// The highest level in use.
    top: usize,
}

impl Tournament {
    /// One that is quickest for about `count` keys.
    pub fn new(mut count: usize) -> Result<Self, OutOfMemory> {
        let mut new = Self::default();
        loop {
            new.levels[new.top].try_reserve_exact(count + 1)?;
            if count <= MOST_AT_TOP {
                return Ok(new);
            }
            (new.top, count) = (new.top + 1, count.div_ceil(GROUP));
        }
    }

    /// Makes sure that there are `count` keys.
    #[inline]
    pub fn grow_to(&mut self, mut count: usize) -> Result<(), OutOfMemory> {
        for level in &mut self.levels[..=self.top] {
            level.try_fill_to(0, count)?;
            count = count.div_ceil(GROUP);
        }
        Ok(())
    }

    #[inline]
    pub fn set(&mut self, mut index: usize, mut key: u128) {
        for level in 0..self.top {
            let old = std::mem::replace(&mut self.levels[level][index], key);
            index /= GROUP;
            let best = self.levels[level + 1][index];
            if key <= best {
                if old < best {
                    return;
                }
                key = greatest(group(&self.levels[level], index));
            }
        }
        self.levels[self.top][index] = key;
    }

    /// The number of the greatest key, the last on a tie, and that key. `None` if there are no keys.
    #[inline]
    pub fn winner(&self) -> Option<(usize, u128)> {
        let best = greatest(&self.levels[self.top]);
        let find = |keys: &[u128]| keys.iter().rposition(|&key| key == best);
        let mut index = find(&self.levels[self.top])?;
        for level in self.levels[..self.top].iter().rev() {
            index = GROUP * index + find(group(level, index))?;
        }
        Some((index, best))
    }
}

#[inline]
fn group(level: &[u128], rank: usize) -> &[u128] {
    &level[GROUP * rank..level.len().min(GROUP * (rank + 1))]
}

#[inline]
fn greatest(keys: &[u128]) -> u128 {
    keys.iter().fold(0, |best, &key| std::hint::select_unpredictable(key > best, key, best))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_winner_is_that_of_a_plain_search() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for expected in [10, 100, 2000] {
            let (mut tournament, mut keys) = (Tournament::new(expected).unwrap(), Vec::new());
            assert_eq!(tournament.winner(), None);
            for count in 1..2 * expected {
                tournament.grow_to(count).unwrap();
                keys.push(0);
                let winner = tournament.winner().unwrap().0;
                for index in [count - 1, winner, random.random_range(0..count)] {
                    keys[index] = random.random_range(0..expected as u128 / 2);
                    tournament.set(index, keys[index]);
                }
                let plain = keys.iter().copied().enumerate().max_by_key(|&(_, key)| key);
                assert_eq!(tournament.winner(), plain);
            }
        }
    }
}
