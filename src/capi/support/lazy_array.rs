//! An array that is filled on demand through a shared reference, and whose items never move.

use once_cell::sync::OnceCell;

use crate::base::memory::{Grow, OutOfMemory};
use crate::base::segments;

/// Holds any index up to 2^30. Reading an item that exists takes no lock.
pub struct LazyArray<T>([OnceCell<Vec<T>>; 25]);

impl<T> LazyArray<T> {
    pub const fn new() -> Self {
        Self([const { OnceCell::new() }; _])
    }

    /// Item `index`, if it has been made.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        let (segment, offset) = segments::locate(index);
        self.0.get(segment)?.get()?.get(offset)
    }

    /// Item `index`. If it is missing, `make` is called with each index of its segment.
    #[inline]
    pub fn get_or_make(&self, index: usize, make: impl Fn(usize) -> T) -> Result<&T, OutOfMemory> {
        let (segment, offset) = segments::locate(index);
        let items = self.0[segment].get_or_try_init(|| {
            let mut items = Vec::new();
            items.try_extend(segments::indices(segment).map(make)).map(|()| items)
        })?;
        Ok(&items[offset])
    }

    /// The items that have been made.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter_map(OnceCell::get).flatten()
    }
}
