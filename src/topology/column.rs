//! One field of many records, stored only as far as it varies.
//!
//! Most meshes have one style, one number of corners and no flags. Fresh memory is a third of the time
//! that a large mesh takes to build, so such fields take none (benchmark row "grid in order").

use crate::base::memory::{Grow, OutOfMemory};

/// A value for every index: a list of the first ones, and one value that all later ones share.
#[derive(Default)]
pub struct Column<T> {
    listed: Vec<T>,
    rest: T,
}

impl<T: Copy + PartialEq> Column<T> {
    /// A column that has `value` at every index.
    pub fn of(value: T) -> Self {
        Self { listed: Vec::new(), rest: value }
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.listed.get(index).copied().unwrap_or(self.rest)
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Result<&mut T, OutOfMemory> {
        Ok(&mut self.first_mut(index + 1)?[index])
    }

    /// The first `len` values. After this, asking for as many or fewer cannot fail.
    #[inline]
    pub fn first_mut(&mut self, len: usize) -> Result<&mut [T], OutOfMemory> {
        if self.listed.len() < len {
            self.listed.try_fill_to(self.rest, len)?;
        }
        Ok(&mut self.listed[..len])
    }

    /// The values that are stored one by one, which are the first.
    pub fn listed_mut(&mut self) -> &mut [T] {
        &mut self.listed
    }

    /// Gives `value` to `first` and every later index, none of which has been set by itself.
    #[inline(always)]
    pub fn set_from(&mut self, first: usize, value: T) -> Result<(), OutOfMemory> {
        debug_assert!(self.is_uniform_from(first));
        if value == self.rest { Ok(()) } else { self.change_from(first, value) }
    }

    #[inline(never)]
    fn change_from(&mut self, first: usize, value: T) -> Result<(), OutOfMemory> {
        self.first_mut(first)?;
        self.rest = value;
        Ok(())
    }

    /// Whether `first` and every later index are known to share one value.
    #[inline]
    pub fn is_uniform_from(&self, first: usize) -> bool {
        self.listed.len() <= first
    }

    /// Forgets what was set from index `len` on.
    pub fn truncate(&mut self, len: usize) {
        self.listed.truncate(len);
    }
}
