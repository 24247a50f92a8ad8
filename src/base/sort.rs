//! Sorts by integer keys: a counting sort, and a stable radix sort of indices by 32-bit keys.
//!
//! The radix sort orders only the leading two or three digits of the keys' range, least significant
//! first, which is enough to tell most items apart. Each run that agrees in those digits and is out
//! of order is then sorted the same way, over its own narrower range. Every level takes at least
//! twelve bits off the range, so there are at most three levels and the time is linear.
//!
//! Both are in Knuth, "The Art of Computer Programming", volume 3, sections 5.2 and 5.2.5.

use fearless_simd::dispatch;

use super::memory::{self, OutOfMemory};
use super::simd::vector_level;

/// Up to this many items, a comparison sort is faster.
const MAX_COMPARED: usize = 48;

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
///
/// `scratch` is enlarged if need be, and can be kept for the next call.
#[inline]
pub fn sort(items: &mut [Keyed], scratch: &mut Vec<Keyed>) -> Result<(), OutOfMemory> {
    if items.len() <= MAX_COMPARED {
        items.sort_unstable();
        return Ok(());
    }
    if scratch.len() < items.len() {
        *scratch = memory::zeroed(items.len())?;
    }
    sort_using(items, &mut scratch[..items.len()]);
    Ok(())
}

/// A heapsort, for lists that are short or seldom made. Each type that is given to `sort_unstable`
/// adds about 8 kB of code to a program that links the static library.
pub fn sort_compactly<T: Ord>(items: &mut Vec<T>) {
    *items = std::collections::BinaryHeap::from(std::mem::take(items)).into_sorted_vec();
}

/// `sort_unstable_by`, without a copy of `compare` at each step of its sorting networks.
#[inline(never)]
pub fn sort_compactly_by<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> std::cmp::Ordering) {
    items.sort_unstable_by(compare);
}

/// Does what [`sort`] does, in `spare` room of the same length as `items`.
pub fn sort_using(items: &mut [Keyed], spare: &mut [Keyed]) {
    if items.len() <= MAX_COMPARED {
        return items.sort_unstable();
    }
    let widen = |(low, high): (u32, u32), item: &Keyed| (low.min(item.key()), high.max(item.key()));
    let (least, greatest) = dispatch!(vector_level(), _ => items.iter().fold((u32::MAX, 0), widen));
    let range = KeyRange { least, bits: u32::BITS - (greatest - least).leading_zeros() };
    // Wider digits sort more bits in a pass, but have more counters to clear and add up.
    match items.len() {
        _ if range.bits == 0 => {}
        ..=600 => sort_leading_digits::<64>(items, spare, range),
        601..=8000 => sort_leading_digits::<512>(items, spare, range),
        _ => sort_leading_digits::<2048>(items, spare, range),
    }
}

/// The keys lie within `least..least + (1 << bits)`.
#[derive(Clone, Copy)]
struct KeyRange {
    least: u32,
    bits: u32,
}

impl KeyRange {
    /// The offset of `item` in the range, without its last `shift` bits.
    fn leading(self, item: Keyed, shift: u32) -> usize {
        ((item.key() - self.least) >> shift) as usize
    }

    /// Copies `from` into `to` in the order of the digit at `shift`, whose values have these `counts`.
    fn sort_digit<const RADIX: usize>(
        self,
        from: &[Keyed],
        to: &mut [Keyed],
        shift: u32,
        counts: &mut [u32; RADIX],
    ) {
        let mut sort = CountingSort::new(counts, to);
        for &item in from {
            sort.place(self.leading(item, shift) % RADIX, item);
        }
    }
}

// Out of line, so that a small sort does not pay for a large one's stack frame.
#[inline(never)]
fn sort_leading_digits<const RADIX: usize>(
    items: &mut [Keyed],
    spare: &mut [Keyed],
    range: KeyRange,
) {
    let width = RADIX.ilog2();
    let low_shift = range.bits.saturating_sub(2 * width);
    let high_shift = low_shift + width;
    let (mut high, mut low) = ([0u32; RADIX], [0u32; RADIX]);
    for &item in items.iter() {
        let leading = range.leading(item, low_shift);
        low[leading % RADIX] += 1;
        high[leading / RADIX % RADIX] += 1;
    }
    let mut unsorted_bits = low_shift;
    if unsorted_bits > 0 && leaves_many_short_runs(&high, &low, items.len() as u64) {
        unsorted_bits = low_shift.saturating_sub(width);
        let mut third = [0u32; RADIX];
        items.iter().for_each(|&item| third[range.leading(item, unsorted_bits) % RADIX] += 1);
        range.sort_digit(items, spare, unsorted_bits, &mut third);
        items.copy_from_slice(spare);
    }
    range.sort_digit(items, spare, low_shift, &mut low);
    range.sort_digit(spare, items, high_shift, &mut high);
    if unsorted_bits > 0 {
        sort_runs(items, spare, |item| range.leading(item, unsorted_bits));
    }
}

/// Whether a third digit is worth its pass, given the counts of the first two among `count` items.
///
/// It is if the keys cluster in the first digit but spread over the second. A few long runs are
/// better sorted each over its own range. Benchmark row: TDSORT, "random soup, 100000".
fn leaves_many_short_runs(high: &[u32], low: &[u32], count: u64) -> bool {
    let radix = high.len() as u64;
    // The ordered pairs of items that have the same value of a digit.
    let pairs = |counts: &[u32]| counts.iter().map(|&count| u64::from(count).pow(2)).sum::<u64>();
    let pairs_if_uniform = count + count * count / radix;
    pairs(high) > count * radix / 3 && pairs(low) < 3 * pairs_if_uniform
}

/// Finishes the sort of `items` that are in the order of their `leading` bits.
fn sort_runs(items: &mut [Keyed], spare: &mut [Keyed], leading: impl Fn(Keyed) -> usize) {
    let mut done = 0;
    while let Some(ahead) = items[done..].windows(2).position(|pair| pair[0] > pair[1]) {
        let at = done + ahead;
        let in_run = |item: &&Keyed| leading(**item) == leading(items[at]);
        let start = at - items[..at].iter().rev().take_while(in_run).count();
        done = at + 2 + items[at + 2..].iter().take_while(in_run).count();
        sort_using(&mut items[start..done], &mut spare[start..done]);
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
        for count in [0, 1, 2, MAX_COMPARED, MAX_COMPARED + 1, 600, 601, 5000, 40_000, 300_000, 70]
        {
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
