//! Handles that can be checked: a slot's number and generation, dressed as a pointer.
//!
//! Slots never move and are never freed, so finding one takes no lock, and a stale or made-up
//! handle leads to an error instead of to freed memory.

use once_cell::race::OnceBox;
use parking_lot::{Mutex, MutexGuard};

use super::registry::need_a_little_room;
use crate::capi::boundary::{Failure, Outcome};
use crate::memory::Grow;

const INDEX_BITS: u32 = 30;
const KIND_SHIFT: u32 = 60;
const GENERATION_BITS: usize = (1 << KIND_SHIFT) - (1 << INDEX_BITS);

/// The first segment has this many slots, and each later one twice as many as the one before.
const FIRST_SEGMENT: usize = 64;

/// The place of a value, live or not.
#[derive(Default)]
pub struct Slot<T> {
    /// The handle that it has or last had.
    handle: usize,
    is_live: bool,
    pub value: T,
}

impl<T> Slot<T> {
    /// Ends the slot's handle, and returns its index for reuse.
    #[inline]
    pub fn retire(&mut self) -> u32 {
        self.is_live = false;
        (self.handle % (1 << INDEX_BITS)) as u32
    }
}

/// Slots that no handle names.
struct Vacancies {
    returned: Vec<u32>,
    never_used: u32,
}

/// All the slots of one kind of handle.
pub struct Table<T> {
    kind: usize,
    name: &'static str,
    #[allow(clippy::type_complexity)]
    segments: [OnceBox<Vec<Mutex<Slot<T>>>>; INDEX_BITS as usize],
    vacancies: Mutex<Vacancies>,
}

/// The segment of the slot at `index`, and its place there.
#[inline(always)]
fn locate(index: usize) -> (usize, usize) {
    let segment = (index / FIRST_SEGMENT + 1).ilog2() as usize;
    (segment, index + FIRST_SEGMENT - (FIRST_SEGMENT << segment))
}

impl<T: Default> Table<T> {
    /// A table whose handles have `kind`, from 1 to 15, in their top bits.
    pub const fn new(kind: usize, name: &'static str) -> Self {
        let vacancies = Mutex::new(Vacancies { returned: Vec::new(), never_used: 0 });
        Self { kind, name, segments: [const { OnceBox::new() }; _], vacancies }
    }

    #[inline(always)]
    fn slot(&self, index: usize) -> Option<&Mutex<Slot<T>>> {
        let (segment, place) = locate(index);
        self.segments[segment].get()?.get(place)
    }

    /// Locks the live slot that `handle` names.
    #[inline(always)]
    pub fn lock<H>(&self, handle: *mut H) -> Outcome<MutexGuard<'_, Slot<T>>> {
        let slot = self.slot(handle.addr() % (1 << INDEX_BITS)).map(Mutex::lock);
        slot.filter(|slot| slot.is_live && slot.handle == handle.addr())
            .ok_or_else(|| self.refuse(handle.addr()))
    }

    #[cold]
    fn refuse(&self, handle: usize) -> Failure {
        match handle {
            0 => format!("the {} is NULL", self.name),
            _ if handle >> KIND_SHIFT == self.kind => {
                format!("the {} has been destroyed", self.name)
            }
            _ => format!("the handle is not that of a {}", self.name),
        }
        .into()
    }

    /// The index of a slot that is now the caller's to [`occupy`](Self::occupy) or give back.
    pub fn take_vacancy(&self) -> Outcome<u32> {
        let mut vacancies = self.vacancies.lock();
        if let Some(index) = vacancies.returned.pop() {
            return Ok(index);
        }
        let index = vacancies.never_used;
        if index >> INDEX_BITS != 0 {
            return Err("there are too many handles".into());
        }
        let (segment, _) = locate(index as usize);
        self.segments[segment].get_or_try_init(|| {
            let mut slots = Vec::new();
            slots.try_extend((0..FIRST_SEGMENT << segment).map(|_| Mutex::default()))?;
            // Room to take every slot back, so that destroying cannot fail.
            vacancies.returned.try_reserve(2 * slots.len())?;
            need_a_little_room().map(|()| Box::new(slots))
        })?;
        vacancies.never_used += 1;
        Ok(index)
    }

    /// Takes back a slot that is not live, and frees what it holds.
    pub fn give_back(&self, index: u32) {
        if let Some(slot) = self.slot(index as usize) {
            slot.lock().value = T::default();
        }
        self.vacancies.lock().returned.push(index);
    }

    /// Has `fill` set the value of the vacant slot at `index`, and if it can, gives that a handle.
    #[inline(always)]
    pub fn occupy<H>(
        &self,
        index: u32,
        fill: impl FnOnce(&mut T) -> Outcome<()>,
    ) -> Outcome<*mut H> {
        let mut slot = self.slot(index as usize).ok_or("internal error: no such slot")?.lock();
        fill(&mut slot.value)?;
        let generation = slot.handle.wrapping_add(1 << INDEX_BITS) & GENERATION_BITS;
        (slot.handle, slot.is_live) = (self.kind << KIND_SHIFT | generation | index as usize, true);
        Ok(std::ptr::without_provenance_mut(slot.handle))
    }

    /// Ends every handle, and frees what every slot holds.
    pub fn clear(&self) {
        for mut slot in self.segments.iter().filter_map(OnceBox::get).flatten().map(Mutex::lock) {
            slot.value = T::default();
            if slot.is_live {
                self.vacancies.lock().returned.push(slot.retire());
            }
        }
    }
}
