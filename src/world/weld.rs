//! Which points of the globe are too close together to be vertices of their own.

use glam::{DVec3, UVec3};
use hashbrown::HashMap;

use super::{WELD_ANGLE, identity};
use crate::memory::{self, Grow, OutOfMemory};

/// Coordinates are counted in units of 2^-30, and this many cover the weld angle.
const REACH: u32 = (WELD_ANGLE * (1 << 30) as f64) as u32 + 2;

/// The bits of a coordinate within a cell: cells that few points touch two of, for the sieve,
const COARSE: u32 = 16;
/// and cells that have room for few vertices, for the search.
const FINE: u32 = 10;

const NONE: u32 = u32::MAX;

#[inline(always)]
fn units(position: DVec3) -> UVec3 {
    // The sum has its units in its low bits. The odd fraction keeps 0 and ±1 off cells' walls.
    let shifted = position + ((1 << 22) as f64 + 1.37);
    UVec3::from_array(shifted.to_array().map(|coordinate| coordinate.to_bits() as u32))
}

/// Visits each cell that has a place within the weld angle of `units`.
#[inline(always)]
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

/// The points that may be near another, in order: a small part of them, unless they crowd.
fn sieve(positions: &[DVec3]) -> Result<Vec<u32>, OutOfMemory> {
    // Each word has sixteen bits for cells that were touched, and sixteen for those touched again.
    let mut words: Vec<u32> = memory::zeroed(positions.len().next_power_of_two())?;
    let mask = words.len() - 1;
    let place = |cell: UVec3| {
        let packed = u64::from(cell.x) << 32 | u64::from(cell.y << 16 | cell.z);
        let hash = (packed ^ packed >> 23).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        // Two bits for each cell make a chance meeting rarer than one would.
        let bits = 1u32 << (hash >> 60) | 1 << (hash >> 56 & 15);
        ((hash >> 28) as usize & mask, bits)
    };
    for &position in positions {
        for_cells_near(units(position), COARSE, |cell| {
            let (word, bits) = place(cell);
            words[word] |= (words[word] & bits) << 16 | bits;
        });
    }
    let mut suspects = Vec::new();
    for (index, &position) in (0..).zip(positions) {
        let (word, bits) = place(units(position) >> COARSE);
        if words[word] >> 16 & bits == bits {
            suspects.try_push(index)?;
        }
    }
    Ok(suspects)
}

/// For each point, the first within the weld angle of it that is not itself welded to another.
pub(super) fn weld(positions: &[DVec3]) -> Result<Vec<u32>, OutOfMemory> {
    let suspects = sieve(positions)?;
    let mut welded = identity(positions.len())?;
    // The vertices of each cell are a chain through `kept`: an index, and the link before it.
    let mut last_in_cell = HashMap::<UVec3, u32>::new();
    last_in_cell.try_reserve(suspects.len()).map_err(|_| OutOfMemory)?;
    let mut kept: Vec<(u32, u32)> = memory::with_capacity(suspects.len())?;
    for index in suspects {
        let (position, mut first) = (positions[index as usize], index);
        for_cells_near(units(position), FINE, |cell| {
            let mut link = last_in_cell.get(&cell).copied().unwrap_or(NONE);
            while let Some(&(other, before)) = kept.get(link as usize) {
                if position.distance_squared(positions[other as usize]) <= WELD_ANGLE * WELD_ANGLE {
                    first = first.min(other);
                }
                link = before;
            }
        });
        welded[index as usize] = first;
        if first == index {
            let before = last_in_cell.insert(units(position) >> FINE, kept.len() as u32);
            kept.push((index, before.unwrap_or(NONE)));
        }
    }
    Ok(welded)
}
