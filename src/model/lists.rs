//! Helpers for lists that are indexed by 32 bits and allocated fallibly.

use std::ops::Range;

use super::Error;
use crate::base::memory::{self, OutOfMemory};

/// An index as the 32 bits that it is stored in. Memory runs out long before they do.
#[inline]
pub(super) fn index_u32(index: usize) -> Result<u32, OutOfMemory> {
    u32::try_from(index).map_err(|_| OutOfMemory)
}

/// `range`, for indexing.
#[inline]
pub(super) fn usize_range(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// A list of `items`, unless one is an error.
pub(super) fn collect<T>(
    items: impl ExactSizeIterator<Item = Result<T, Error>>,
) -> Result<Vec<T>, Error> {
    let mut list = memory::with_capacity(items.len())?;
    for item in items {
        list.push(item?);
    }
    Ok(list)
}
