//! Allocation that tells the host of large blocks before they are touched.

use crate::memory::OutOfMemory;

/// Blocks of at least this many bytes are announced.
const LARGE: usize = 4 << 20;

/// Called with the start and the size of each large new block, so that it can get large pages.
pub type Announce = fn(*const u8, usize);

/// An allocator of vectors. The default one announces nothing.
#[derive(Clone, Copy, Default)]
pub struct Pages(pub Option<Announce>);

impl Pages {
    /// Makes room in `items` for `total` in all.
    pub fn reserve<T>(self, items: &mut Vec<T>, total: usize) -> Result<(), OutOfMemory> {
        if total > items.capacity() {
            items.try_reserve(total - items.len())?;
            let bytes = items.capacity() * size_of::<T>();
            if let Some(announce) = self.0.filter(|_| bytes >= LARGE) {
                announce(items.as_ptr().cast(), bytes);
            }
        }
        Ok(())
    }

    /// An empty vector with room for `capacity` items.
    pub fn with_capacity<T>(self, capacity: usize) -> Result<Vec<T>, OutOfMemory> {
        let mut items = Vec::new();
        self.reserve(&mut items, capacity).map(|()| items)
    }

    /// As [`with_capacity`](Self::with_capacity), for a vector that will soon be full.
    ///
    /// A block gets large pages only where they fit within it, so this one runs on past its use.
    pub fn for_filling<T>(self, capacity: usize) -> Result<Vec<T>, OutOfMemory> {
        let is_worth_it = self.0.is_some() && capacity >= LARGE / 4 / size_of::<T>();
        let ample = (capacity.saturating_add(LARGE / 2 / size_of::<T>()))
            .max(LARGE.div_ceil(size_of::<T>()));
        self.with_capacity(if is_worth_it { ample } else { capacity })
    }

    /// Appends copies of `value` to `items` until there are at least `total`.
    pub fn fill_to<T: Clone>(
        self,
        items: &mut Vec<T>,
        total: usize,
        value: T,
    ) -> Result<(), OutOfMemory> {
        self.reserve(items, total)?;
        items.resize(total.max(items.len()), value);
        Ok(())
    }
}
