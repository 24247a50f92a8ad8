//! The one sort: a stable radix sort of indices by 32-bit keys.

use crate::memory::{Grow, OutOfMemory};

/// An index with the key to sort it by. Its order is by key, then by index.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable,
)]
#[repr(transparent)]
pub struct Keyed(u64);

impl Keyed {
    /// Pairs `index` with `key`.
    #[inline]
    pub fn new(key: u32, index: u32) -> Self {
        Self(u64::from(key) << 32 | u64::from(index))
    }

    /// What it is sorted by.
    #[inline]
    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// What it stands for.
    #[inline]
    pub fn index(self) -> u32 {
        self.0 as u32
    }
}

/// Sorts `items`, which come in ascending order of index, by key and then by index.
pub fn sort(items: &mut Vec<Keyed>, scratch: &mut Vec<Keyed>) -> Result<(), OutOfMemory> {
    const DIGIT_BITS: u32 = 8;
    const DIGITS: usize = 1 << DIGIT_BITS;
    if items.len() < 200 {
        items.sort_unstable();
        return Ok(());
    }
    let digit =
        |item: &Keyed, pass: usize| (item.key() >> (pass as u32 * DIGIT_BITS)) as usize % DIGITS;
    let mut counts = [[0u32; DIGITS]; 4];
    for item in items.iter() {
        for (pass, counts) in counts.iter_mut().enumerate() {
            counts[digit(item, pass)] += 1;
        }
    }
    scratch.try_refill(Keyed::default(), items.len())?;
    for (pass, places) in counts.iter_mut().enumerate() {
        if places[digit(&items[0], pass)] as usize == items.len() {
            continue;
        }
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for item in items.iter() {
            let place = &mut places[digit(item, pass)];
            scratch[*place as usize] = *item;
            *place += 1;
        }
        std::mem::swap(items, scratch);
    }
    Ok(())
}
