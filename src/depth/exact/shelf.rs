//! What polygons were waiting for when a cycle made the walk step back, kept for its return.

use std::ops::Range;

use hashbrown::HashMap;

use super::scene::Id;
use crate::memory::OutOfMemory;

#[derive(Default)]
pub struct Shelf {
    places: HashMap<Id, Range<usize>>,
    hiders: Vec<Id>,
}

impl Shelf {
    /// Keeps the `hiders` of `id`. All that came before is dropped if it has grown past `limit`.
    pub fn put(&mut self, id: Id, hiders: &[Id], limit: usize) -> Result<(), OutOfMemory> {
        if self.hiders.len() > limit {
            *self = Self::default();
        }
        self.places.try_reserve(1)?;
        self.hiders.try_reserve(hiders.len())?;
        self.places.insert(id, self.hiders.len()..self.hiders.len() + hiders.len());
        self.hiders.extend_from_slice(hiders);
        Ok(())
    }

    /// Moves the hiders of `id` to the end of `pending`, or returns false if they are not here.
    #[inline]
    pub fn take(&mut self, id: Id, pending: &mut Vec<Id>) -> Result<bool, OutOfMemory> {
        if self.places.is_empty() {
            self.hiders.clear();
            return Ok(false);
        }
        let Some(place) = self.places.remove(&id) else { return Ok(false) };
        pending.try_reserve(place.len())?;
        pending.extend_from_slice(&self.hiders[place]);
        Ok(true)
    }
}
