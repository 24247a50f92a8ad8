//! Welds points of the globe that are within [`WELD_ANGLE`] of an earlier one.
//!
//! A first pass, with a Bloom filter over coarse cells of space, finds the *suspects*: points in a
//! cell that another point may reach. It has no false negatives. Only suspects go into the hash
//! grid of fine cells in which distances are tested. The first pass makes the benchmark row "World on
//! the globe, 1e6 random points" 1.5 times as fast.

use glam::{DVec2, DVec3, UVec3};
use hashbrown::HashMap;

use super::limits::WELD_ANGLE;
use super::projection::all_to_sphere;
use crate::base::memory::{self, Grow, OutOfMemory};

/// Coordinates are counted in units of 2^-30, and this many cover the weld angle.
const REACH: u32 = (WELD_ANGLE * (1 << 30) as f64) as u32 + 2;

/// A coarse cell is 2 to this power units wide: so wide that few points are within reach of two.
const COARSE: u32 = 16;
/// A fine cell is 2 to this power units wide: so narrow that it has room for few vertices.
const FINE: u32 = 10;

const NONE: u32 = u32::MAX;

/// `position` in fixed point, in units of 2^-30.
#[inline]
fn units(position: DVec3) -> UVec3 {
    // Adding 2^22 puts the fixed-point value in the low bits. The odd fraction keeps the common
    // coordinates 0 and ±1 off the walls of cells.
    let shifted = position + ((1 << 22) as f64 + 1.37);
    UVec3::from_array(shifted.to_array().map(|coordinate| coordinate.to_bits() as u32))
}

/// Visits each cell of 2^`bits` units that comes within the weld angle of `units`.
#[inline]
fn for_cells_near(units: UVec3, bits: u32, mut visit: impl FnMut(UVec3)) {
    let (low, high) = ((units - REACH) >> bits, (units + REACH) >> bits);
    if low == high {
        return visit(low);
    }
    for x in low.x..high.x + 1 {
        for y in low.y..high.y + 1 {
            (low.z..high.z + 1).for_each(|z| visit(UVec3::new(x, y, z)));
        }
    }
}

/// A hash of a coarse cell.
#[inline]
fn hash(cell: UVec3) -> u32 {
    let packed = u64::from(cell.x) << 32 | u64::from(cell.y << 16 | cell.z);
    ((packed ^ packed >> 23).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// The Bloom filter that finds the suspects.
pub(super) struct BloomFilter {
    /// Each word has sixteen bits for cells that were touched, and sixteen for those touched again.
    words: Vec<u32>,
    /// The hash of each point's own cell.
    hashes: Vec<u32>,
}

impl BloomFilter {
    /// A filter with room for `count` points.
    pub fn new(count: usize) -> Result<Self, OutOfMemory> {
        let mut words = memory::with_capacity(count.next_power_of_two())?;
        words.resize(count.next_power_of_two(), 0);
        Ok(Self { words, hashes: memory::with_capacity(count)? })
    }

    /// The word of a cell, and the two bits that stand for it there.
    #[inline]
    fn place(words: usize, hash: u32) -> (usize, u32) {
        (hash as usize & (words - 1), 1 << (hash >> 28) | 1 << (hash >> 24 & 15))
    }

    /// Takes in the next points.
    pub fn add(&mut self, positions: &[DVec3]) {
        let words = &mut self.words[..];
        self.hashes.extend(positions.iter().map(|&position| {
            for_cells_near(units(position), COARSE, |cell| {
                let (word, bits) = Self::place(words.len(), hash(cell));
                words[word] |= (words[word] & bits) << 16 | bits;
            });
            hash(units(position) >> COARSE)
        }));
    }

    /// For each of `points`, all of which have been added, the first within the weld angle of it
    /// that is not itself welded to another.
    pub fn weld(self, points: &[DVec2]) -> Result<Vec<u32>, OutOfMemory> {
        let (mut welded, mut suspects) = (self.hashes, Vec::new());
        for (index, entry) in (0..).zip(&mut welded) {
            let (word, bits) = Self::place(self.words.len(), std::mem::replace(entry, index));
            if self.words[word] >> 16 & bits == bits {
                suspects.try_push(index)?;
            }
        }
        weld_suspects(points, &suspects, &mut welded)?;
        Ok(welded)
    }
}

/// Sets `welded` for each of `suspects`, which are in ascending order.
fn weld_suspects(
    points: &[DVec2],
    suspects: &[u32],
    welded: &mut [u32],
) -> Result<(), OutOfMemory> {
    let mut places = memory::with_capacity(suspects.len())?;
    places.extend(suspects.iter().map(|&index| points[index as usize]));
    let positions = all_to_sphere(&places)?;
    // The unwelded suspects of each cell are a linked list, latest first.
    let mut last_in_cell = HashMap::<UVec3, u32>::new();
    last_in_cell.try_reserve(suspects.len())?;
    let mut links = memory::filled(NONE, suspects.len())?;
    for (suspect, &position) in (0..).zip(&positions) {
        let mut first = suspect;
        for_cells_near(units(position), FINE, |cell| {
            let mut other = last_in_cell.get(&cell).copied().unwrap_or(NONE);
            while other != NONE {
                if position.distance_squared(positions[other as usize]) <= WELD_ANGLE * WELD_ANGLE {
                    first = first.min(other);
                }
                other = links[other as usize];
            }
        });
        welded[suspects[suspect as usize] as usize] = suspects[first as usize];
        if first == suspect {
            let before = last_in_cell.insert(units(position) >> FINE, suspect);
            links[suspect as usize] = before.unwrap_or(NONE);
        }
    }
    Ok(())
}
