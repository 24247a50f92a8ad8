//! The one sort: a stable radix sort of indices by 32-bit keys.
//!
//! Only as many leading bits of the keys' range are sorted as it takes to tell most items apart.
//! The runs that still agree in those bits are then sorted the same way, each over its own range.

use crate::base::simd::vector_level;
use fearless_simd::dispatch;

use super::memory::{self, OutOfMemory};

/// Up to this many items, comparing is faster than counting.
const FEW: usize = 48;
/// Up to this many, that is also so if the keys come in clusters.
const SOME: usize = 600;
/// Beyond this many, the items are first dealt into groups that fit the cache.
const CACHED: usize = 1 << 19;

/// The second pass of a counting sort, which puts items in order of small whole-number keys.
///
/// The caller counts the items of each key, and then places each item once. Items with equal keys
/// stay in the order in which they were placed.
pub struct CountingSort<'a, T> {
    /// For each key, where its next item goes.
    next: &'a mut [u32],
    sorted: &'a mut [T],
}

impl<'a, T> CountingSort<'a, T> {
    /// Prepares to fill `sorted` with `counts[key]` items of each key.
    ///
    /// Once all are placed, `counts[key]` is where the items of that key end.
    #[inline]
    pub fn new(counts: &'a mut [u32], sorted: &'a mut [T]) -> Self {
        counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        Self { next: counts, sorted }
    }

    /// Puts `item` after the earlier items of its `key`.
    #[inline]
    pub fn place(&mut self, key: usize, item: T) {
        let at = self.next[key];
        self.next[key] = at + 1;
        self.sorted[at as usize] = item;
    }
}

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

/// A key that orders floats as numbers: -0 with +0, and NaNs last.
#[inline(always)]
pub fn ascending(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    let key = bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
    if value.is_nan() { u32::MAX } else { key }
}

/// Sorts `items`, which come in ascending order of index, by key and then by index.
#[inline]
pub fn sort(items: &mut [Keyed], scratch: &mut Vec<Keyed>) -> Result<(), OutOfMemory> {
    if items.len() <= FEW {
        items.sort_unstable();
        return Ok(());
    }
    if scratch.len() < items.len() {
        *scratch = memory::zeroed(items.len())?;
    }
    sort_using(items, &mut scratch[..items.len()]);
    Ok(())
}

/// Does what [`sort`] does, in `spare` room of the same length as `items`.
pub fn sort_using(items: &mut [Keyed], spare: &mut [Keyed]) {
    // Each level of recursion has at least six bits fewer to sort.
    if items.len() <= FEW {
        return items.sort_unstable();
    }
    let widen = |(low, high): (u32, u32), item: &Keyed| (low.min(item.key()), high.max(item.key()));
    let (least, greatest) = dispatch!(vector_level(), _ => items.iter().fold((u32::MAX, 0), widen));
    let range = Range { least, bits: u32::BITS - (greatest - least).leading_zeros() };
    match items.len() {
        _ if range.bits == 0 => {}
        count if count <= SOME => sort_leading_bits::<64>(items, spare, range),
        ..=8000 => sort_leading_bits::<512>(items, spare, range),
        count if count <= CACHED => sort_leading_bits::<2048>(items, spare, range),
        _ => sort_in_groups(items, spare, range),
    }
}

/// The keys lie within `least..least + (1 << bits)`.
#[derive(Clone, Copy)]
struct Range {
    least: u32,
    bits: u32,
}

impl Range {
    /// The place of `item` in the range, without its last `shift` bits.
    #[inline(always)]
    fn leading(self, item: Keyed, shift: u32) -> usize {
        ((item.key() - self.least) >> shift) as usize
    }

    fn count<const DIGITS: usize>(self, items: &[Keyed], shift: u32) -> [u32; DIGITS] {
        let mut counts = [0; DIGITS];
        for &item in items {
            counts[self.leading(item, shift) % DIGITS] += 1;
        }
        counts
    }

    /// Moves `from` into `to` in the order of one digit. Turns its `counts` into the groups' ends.
    fn deal<const DIGITS: usize>(
        self,
        from: &[Keyed],
        to: &mut [Keyed],
        shift: u32,
        counts: &mut [u32; DIGITS],
    ) {
        let mut sort = CountingSort::new(counts, to);
        for &item in from {
            sort.place(self.leading(item, shift) % DIGITS, item);
        }
    }
}

fn sort_in_groups(items: &mut [Keyed], spare: &mut [Keyed], range: Range) {
    const GROUPS: usize = 256;
    let shift = range.bits.saturating_sub(GROUPS.ilog2());
    let mut ends = range.count::<GROUPS>(items, shift);
    range.deal(items, spare, shift, &mut ends);
    let mut start = 0;
    for end in ends.map(|end| end as usize) {
        sort_using(&mut spare[start..end], &mut items[start..end]);
        items[start..end].copy_from_slice(&spare[start..end]);
        start = end;
    }
}

// Out of line, so that a small sort does not pay for a large one's stack frame.
#[inline(never)]
fn sort_leading_bits<const DIGITS: usize>(items: &mut [Keyed], spare: &mut [Keyed], range: Range) {
    let width = DIGITS.ilog2();
    let mut sorted_from = range.bits.saturating_sub(2 * width);
    let (high_shift, low_shift) = (sorted_from + width, sorted_from);
    let (mut high, mut low) = ([0u32; DIGITS], [0u32; DIGITS]);
    for &item in items.iter() {
        let leading = range.leading(item, low_shift);
        low[leading % DIGITS] += 1;
        high[leading / DIGITS % DIGITS] += 1;
    }
    let pairs = |counts: &[u32]| counts.iter().map(|&count| u64::from(count).pow(2)).sum::<u64>();
    let count = items.len() as u64;
    let leaves_runs = sorted_from > 0 && pairs(&high) > count * DIGITS as u64 / 3;
    if leaves_runs && items.len() <= SOME {
        return items.sort_unstable();
    }
    // A third digit is worth its pass against many short runs, but not against a few long ones.
    if leaves_runs && pairs(&low) < 3 * (count + count * count / DIGITS as u64) {
        sorted_from = sorted_from.saturating_sub(width);
        range.deal(items, spare, sorted_from, &mut range.count::<DIGITS>(items, sorted_from));
        range.deal(spare, items, low_shift, &mut low);
        range.deal(items, spare, high_shift, &mut high);
        items.copy_from_slice(spare);
    } else {
        range.deal(items, spare, low_shift, &mut low);
        range.deal(spare, items, high_shift, &mut high);
    }
    if sorted_from > 0 {
        sort_runs(items, spare, |item| range.leading(item, sorted_from));
    }
}

/// Finishes the sort of `items` that are in the order of their `leading` bits.
#[inline(always)]
fn sort_runs(items: &mut [Keyed], spare: &mut [Keyed], leading: impl Fn(Keyed) -> usize) {
    let mut done = 0;
    while let Some(ahead) = items[done..].windows(2).position(|pair| pair[0] > pair[1]) {
        let at = done + ahead;
        let in_run = |item: &&Keyed| leading(**item) == leading(items[at]);
        let start = at - items[..at].iter().rev().take_while(in_run).count();
        done = at + 2 + items[at + 2..].iter().take_while(in_run).count();
        if done - start == 2 {
            items.swap(at, at + 1);
        } else {
            sort_using(&mut items[start..done], &mut spare[start..done]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn agrees_with_a_comparison_sort_however_the_keys_cluster() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let spreads: [fn(u32) -> u32; 7] = [
            |bits| bits,
            |_| 7,
            |bits| bits % 5,
            |bits| bits % 100_000 + 4_000_000_000,
            |bits| bits >> (bits % 32),
            |bits| bits & 0xc003_00ff,
            |bits| if bits % 1000 == 0 { u32::MAX } else { bits % 3000 },
        ];
        let mut scratch = Vec::new();
        for count in [0, 1, 2, FEW, FEW + 1, SOME, SOME + 1, 5000, 40_000, CACHED + 1, 70] {
            for spread in spreads {
                let keyed = |index| Keyed::new(spread(random.random()), index);
                let mut items: Vec<_> = (0..count as u32).map(keyed).collect();
                let mut expected = items.clone();
                expected.sort_unstable();
                sort(&mut items, &mut scratch).unwrap();
                assert!(items == expected, "{count} items");
            }
        }
    }

    #[test]
    fn float_keys_order_as_numbers() {
        let values = [f32::NEG_INFINITY, -2.0, -1e-45, 0.0, 1e-45, 1.0, f32::INFINITY, f32::NAN];
        assert!(values.map(ascending).is_sorted_by(|a, b| a < b));
        assert_eq!(ascending(-0.0), ascending(0.0));
        assert_eq!(ascending(-f32::NAN), ascending(f32::NAN));
    }
}
