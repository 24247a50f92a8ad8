//! Handles that are checked on each use, so that a stale or made-up one is an error and not a crash.
//!
//! A handle is not an address. From the lowest bits up, it holds the index of a slot, the slot's
//! generation and the table's kind. Slots never move and are never freed, so finding one takes no
//! lock. Each has its own mutex, so threads that use different handles do not wait for each other.

use std::ops::{Deref, DerefMut};
use std::ptr;

use parking_lot::{Mutex, MutexGuard};

use super::boundary::{Failure, Outcome};
use super::lazy_array::LazyArray;
use crate::base::memory::OutOfMemory;
use crate::base::segments::FIRST_LEN;

const INDEX_BITS: u32 = 30;
const KIND_SHIFT: u32 = 60;
const GENERATION_MASK: usize = (1 << KIND_SHIFT) - (1 << INDEX_BITS);

/// The index of the slot that `handle` names. Indices are dense, so they can index an array.
pub fn index_of(handle: usize) -> usize {
    handle % (1 << INDEX_BITS)
}

struct Entry<T> {
    /// The handle that names it; if it is vacant, its last one with a kind of 0.
    handle: usize,
    value: T,
}

/// No two slots share a cache line, since they may be in use on different threads.
#[repr(align(64))]
struct TableSlot<T>(Mutex<Entry<T>>);

/// The right to fill a slot that no handle names.
pub struct Vacancy<T: 'static>(&'static TableSlot<T>);

/// The value behind a live handle, which no other thread can use meanwhile.
pub struct Locked<T: 'static> {
    entry: MutexGuard<'static, Entry<T>>,
    slot: &'static TableSlot<T>,
}

struct FreeList<T: 'static> {
    /// It has room for every slot, so that destroying a handle cannot fail.
    vacancies: Vec<Vacancy<T>>,
    /// The index of the first slot that has never been on the list.
    first_unused: usize,
}

/// The values of all the handles of one kind.
pub struct HandleTable<T: 'static> {
    /// What error messages call such a value.
    noun: &'static str,
    kind: usize,
    slots: LazyArray<TableSlot<T>>,
    free: Mutex<FreeList<T>>,
}

impl<T: Default> HandleTable<T> {
    /// `kind` is from 1 to 15, and different for each table.
    pub const fn new(noun: &'static str, kind: usize) -> Self {
        assert!(kind > 0 && kind < 1 << (usize::BITS - KIND_SHIFT));
        let free = Mutex::new(FreeList { vacancies: Vec::new(), first_unused: 0 });
        Self { noun, kind, slots: LazyArray::new(), free }
    }

    /// Locks the value that `handle` names.
    #[inline]
    pub fn lock<H>(&'static self, handle: *mut H) -> Outcome<Locked<T>> {
        let handle = handle.addr();
        let slot = self.slots.get(index_of(handle));
        slot.filter(|_| handle >> KIND_SHIFT == self.kind)
            .map(|slot| Locked { entry: slot.0.lock(), slot })
            .filter(|locked| locked.entry.handle == handle)
            .ok_or_else(|| self.refusal(handle))
    }

    #[cold]
    fn refusal(&self, handle: usize) -> Failure {
        let noun = self.noun;
        match handle {
            0 => format_args!("the {noun} is NULL").into(),
            _ if handle >> KIND_SHIFT == self.kind => {
                format_args!("the {noun} has been destroyed").into()
            }
            _ => format_args!("the handle is not that of a {noun}").into(),
        }
    }

    /// A slot to [`occupy`](Self::occupy).
    pub fn take_vacancy(&'static self) -> Outcome<Vacancy<T>> {
        self.take_vacancies(0, drop)
    }

    /// As [`take_vacancy`](Self::take_vacancy), and hands up to `extra` more to `keep`.
    pub fn take_vacancies(
        &'static self,
        extra: usize,
        keep: impl FnMut(Vacancy<T>),
    ) -> Outcome<Vacancy<T>> {
        let FreeList { vacancies, first_unused } = &mut *self.free.lock();
        if vacancies.is_empty() && *first_unused >> INDEX_BITS == 0 {
            let batch = *first_unused..*first_unused + FIRST_LEN;
            vacancies.try_reserve(batch.end).map_err(OutOfMemory::from)?;
            let slot = |handle| TableSlot(Mutex::new(Entry { handle, value: T::default() }));
            // A batch lies in one segment, so only its first slot can fail.
            for index in batch.rev() {
                vacancies.push(Vacancy(self.slots.get_or_make(index, slot)?));
            }
            *first_unused += FIRST_LEN;
        }
        let first = vacancies.pop().ok_or("there are too many handles")?;
        vacancies.drain(vacancies.len().saturating_sub(extra)..).for_each(keep);
        Ok(first)
    }

    /// Lets `fill` set the value of a vacant slot, and returns the slot's new handle.
    ///
    /// `fill` is given the slot's last value, whose memory it may reuse.
    #[inline]
    pub fn occupy<H>(
        &self,
        vacancy: Vacancy<T>,
        fill: impl FnOnce(&mut T) -> Outcome<()>,
    ) -> Outcome<*mut H> {
        let mut entry = vacancy.0.0.lock();
        debug_assert_eq!(entry.handle >> KIND_SHIFT, 0, "the slot is in use");
        if let Err(failure) = fill(&mut entry.value) {
            drop(entry);
            self.give_back([vacancy]);
            return Err(failure);
        }
        let generation = (entry.handle + (1 << INDEX_BITS)) & GENERATION_MASK;
        entry.handle = self.kind << KIND_SHIFT | generation | index_of(entry.handle);
        Ok(ptr::without_provenance_mut(entry.handle))
    }

    /// Takes back vacant slots, and frees what they hold.
    pub fn give_back(&self, vacancies: impl IntoIterator<Item = Vacancy<T>> + AsRef<[Vacancy<T>]>) {
        // Before the list is locked, since freeing can be slow.
        vacancies.as_ref().iter().for_each(|vacancy| vacancy.0.0.lock().value = T::default());
        self.free.lock().vacancies.extend(vacancies);
    }

    /// The handles that are live.
    pub fn handles<H>(&self) -> impl Iterator<Item = *mut H> {
        let handles = self.slots.iter().map(|slot| slot.0.lock().handle);
        handles.filter(|handle| handle >> KIND_SHIFT != 0).map(ptr::without_provenance_mut)
    }
}

impl<T> Locked<T> {
    /// Ends the handle. The value stays in the slot.
    pub fn vacate(mut self) -> Vacancy<T> {
        self.entry.handle %= 1 << KIND_SHIFT;
        Vacancy(self.slot)
    }
}

impl<T> Deref for Locked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.entry.value
    }
}

impl<T> DerefMut for Locked<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.entry.value
    }
}
