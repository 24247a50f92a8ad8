//! Allocation that reports a lack of memory, where the standard library would abort the host.
//!
//! Use it for every size that a caller controls.

use std::collections::TryReserveError;

/// The memory that a request needs is not there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("out of memory")]
pub struct OutOfMemory;

impl From<TryReserveError> for OutOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

impl From<hashbrown::TryReserveError> for OutOfMemory {
    fn from(_: hashbrown::TryReserveError) -> Self {
        Self
    }
}

/// An empty vector with room for `capacity` items.
pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity)?;
    Ok(items)
}

/// `value` in a box. Stable Rust can make one fallibly only from a vector, so it holds an array.
pub fn boxed<T>(value: T) -> Result<Box<[T; 1]>, OutOfMemory> {
    let mut one = with_capacity(1)?;
    one.push(value);
    one.try_into().map_err(|_| OutOfMemory)
}

/// Whether `bytes` could be allocated now. Ask before calling code that aborts if it cannot allocate.
pub fn has_room(bytes: usize) -> bool {
    std::hint::black_box(with_capacity::<u8>(bytes)).is_ok()
}

/// Prefetches up to the first 2 kB of a block; the processor's own prefetcher takes over from there.
/// The address need not be valid.
#[inline(always)]
pub(crate) fn prefetch_bytes(start: *const u8, size: usize) {
    const LINE: usize = 64;
    let size = size.min(32 * LINE);
    for offset in (0..size).step_by(LINE).chain(size.checked_sub(1)) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
}

/// `count` copies of `value`.
pub fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = with_capacity(count)?;
    items.resize(count, value);
    Ok(items)
}

/// `count` zeros, whose pages the system supplies only when they are first written.
pub fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>, OutOfMemory> {
    bytemuck::try_zeroed_vec(count).map_err(|()| OutOfMemory)
}

/// A copy of `items`.
pub fn copied<T: Clone>(items: &[T]) -> Result<Vec<T>, OutOfMemory> {
    let mut copy = with_capacity(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

/// Operations on a vector that report a lack of memory instead of aborting.
pub trait Grow<T> {
    /// Appends `item`.
    fn try_push(&mut self, item: T) -> Result<(), OutOfMemory>;

    /// Appends `items`.
    fn try_extend(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<(), OutOfMemory>;

    /// Appends `count` copies of `value`.
    fn try_pad(&mut self, value: T, count: usize) -> Result<(), OutOfMemory>
    where
        T: Copy;

    /// Appends copies of `value` until there are at least `total` items.
    fn try_fill_to(&mut self, value: T, total: usize) -> Result<(), OutOfMemory>
    where
        T: Copy;

    /// Replaces the contents by `count` copies of `value`.
    fn try_refill(&mut self, value: T, count: usize) -> Result<(), OutOfMemory>
    where
        T: Clone;
}

impl<T> Grow<T> for Vec<T> {
    #[inline]
    fn try_push(&mut self, item: T) -> Result<(), OutOfMemory> {
        self.try_reserve(1)?;
        self.push(item);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<(), OutOfMemory> {
        self.try_reserve(items.len())?;
        self.extend(items);
        Ok(())
    }

    #[inline]
    fn try_pad(&mut self, value: T, count: usize) -> Result<(), OutOfMemory>
    where
        T: Copy,
    {
        self.try_reserve(count)?;
        self.resize(self.len() + count, value);
        Ok(())
    }

    #[inline]
    fn try_fill_to(&mut self, value: T, total: usize) -> Result<(), OutOfMemory>
    where
        T: Copy,
    {
        self.try_pad(value, total.saturating_sub(self.len()))
    }

    #[inline]
    fn try_refill(&mut self, value: T, count: usize) -> Result<(), OutOfMemory>
    where
        T: Clone,
    {
        self.clear();
        self.try_reserve(count)?;
        self.resize(count, value);
        Ok(())
    }
}
