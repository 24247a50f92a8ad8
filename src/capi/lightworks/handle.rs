//! Handles that can be checked: a slot's number and generation, dressed as a pointer.
//!
//! Slots never move and are never freed, so finding one takes no lock, and a stale or made-up
//! handle leads to an error instead of to freed memory.

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::slot::{Guard, INDEX_BITS, KIND_SHIFT, Slot, Vacancy, index_of};
use crate::base::memory::{Grow, OutOfMemory};
use crate::capi::support::boundary::{Failure, Outcome};

/// The first segment has this many slots, and each later one twice as many as the one before.
const FIRST_SEGMENT: usize = 64;

/// Slots that no handle names and no thread keeps.
struct Vacancies<T: 'static> {
    returned: Vec<Vacancy<T>>,
    never_used: usize,
}

/// All the slots of the handles that have `KIND`, from 1 to 14, in their top bits.
pub struct Table<T: 'static, const KIND: usize> {
    name: &'static str,
    segments: [OnceCell<Vec<Slot<T>>>; INDEX_BITS as usize],
    vacancies: Mutex<Vacancies<T>>,
}

/// The segment of the slot at `index`, and its place there.
#[inline(always)]
fn locate(index: usize) -> (usize, usize) {
    let segment = (index / FIRST_SEGMENT + 1).ilog2() as usize;
    (segment, index + FIRST_SEGMENT - (FIRST_SEGMENT << segment))
}

impl<T: Default, const KIND: usize> Table<T, KIND> {
    pub const fn new(name: &'static str) -> Self {
        let vacancies = Mutex::new(Vacancies { returned: Vec::new(), never_used: 0 });
        Self { name, segments: [const { OnceCell::new() }; _], vacancies }
    }

    /// The slot that `handle` would name.
    #[inline(always)]
    fn slot(&self, handle: usize) -> Option<&Slot<T>> {
        let (segment, place) = locate(index_of(handle));
        self.segments[segment].get()?.get(place).filter(|_| handle >> KIND_SHIFT == KIND)
    }

    /// Locks the live slot that `handle` names.
    #[inline(always)]
    pub fn lock<H>(&'static self, handle: *mut H) -> Outcome<Guard<T>> {
        let Some(slot) = self.slot(handle.addr()) else { return Err(self.refuse(handle.addr())) };
        slot.lock(handle.addr()).ok_or_else(|| self.refuse(handle.addr()))
    }

    /// The note at `place` of the live slot that `handle` names, if it is to be had without a lock.
    #[inline(always)]
    pub fn note<H>(&self, handle: *mut H, place: usize) -> Option<usize> {
        self.slot(handle.addr())?.note(handle.addr(), place)
    }

    #[cold]
    fn refuse(&self, handle: usize) -> Failure {
        let name = self.name;
        match handle {
            0 => format_args!("the {name} is NULL").into(),
            _ if handle >> KIND_SHIFT == KIND => {
                format_args!("the {name} has been destroyed").into()
            }
            _ => format_args!("the handle is not that of a {name}").into(),
        }
    }

    /// A slot to [`occupy`](Self::occupy) or give back. `spare` gets up to `more` others.
    pub fn take_vacancies(
        &'static self,
        more: usize,
        spare: &mut impl Extend<Vacancy<T>>,
    ) -> Outcome<Vacancy<T>> {
        let Vacancies { returned, never_used } = &mut *self.vacancies.lock();
        if returned.is_empty() {
            if *never_used >> INDEX_BITS != 0 {
                return Err("there are too many handles".into());
            }
            let (segment, place) = locate(*never_used);
            let slots = self.segments[segment].get_or_try_init(|| {
                let (mut slots, count) = (Vec::new(), FIRST_SEGMENT << segment);
                slots.try_extend((*never_used..*never_used + count).map(Slot::new))?;
                // Room to take every slot back, so that destroying cannot fail.
                returned.try_reserve(2 * count)?;
                Ok::<_, OutOfMemory>(slots)
            })?;
            let fresh = slots[place..][..FIRST_SEGMENT].iter().rev();
            // SAFETY: `never_used` passes each slot once.
            returned.extend(fresh.map(|slot| unsafe { Vacancy::of(slot) }));
            *never_used += FIRST_SEGMENT;
        }
        let first = returned.pop().ok_or("internal error: no vacant slot")?;
        spare.extend(returned.drain(returned.len().saturating_sub(more)..));
        Ok(first)
    }

    /// Takes back slots, and frees what they hold.
    pub fn give_back(
        &self,
        mut vacancies: impl IntoIterator<Item = Vacancy<T>> + AsMut<[Vacancy<T>]>,
    ) {
        vacancies.as_mut().iter_mut().for_each(|vacancy| *vacancy.value() = T::default());
        self.vacancies.lock().returned.extend(vacancies);
    }

    /// Gives a slot that has been filled its handle.
    #[inline(always)]
    pub fn occupy<H>(&self, vacancy: Vacancy<T>) -> *mut H {
        std::ptr::without_provenance_mut(vacancy.occupy(KIND))
    }

    /// The handles that are live.
    pub fn handles<H>(&self) -> impl Iterator<Item = *mut H> {
        let slots = self.segments.iter().filter_map(OnceCell::get).flatten();
        slots.filter_map(|slot| slot.handle(KIND)).map(std::ptr::without_provenance_mut)
    }
}
