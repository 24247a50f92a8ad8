//! What each thread keeps between calls, so that small primitives cost no allocation and no
//! shared lock.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::primitives::{PRIMITIVES, Record};
use super::registry::GlobalOptions;
use super::slot::Vacancy;
use crate::capi::support::boundary::Outcome;
use crate::triangulate::{Triangulation, Triangulator};

/// A thread keeps arrays with room for this many items: some tens of megabytes at the most.
pub const KEPT_CAPACITY: usize = 1 << 19;

/// Half as many are taken from the table at a time, or given back to it.
const KEPT_SLOTS: usize = 32;

type Slots = SmallVec<[Vacancy<Record>; KEPT_SLOTS]>;

#[derive(Default)]
pub struct Workspace {
    pub options: GlobalOptions,
    pub triangulator: Triangulator,
    pub scratch: Triangulation,
    /// Vacant slots of primitives, whose arrays may still be allocated.
    slots: Slots,
    /// The capacity of those arrays.
    kept: usize,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

impl Workspace {
    /// Runs `work` with the calling thread's workspace.
    #[inline(always)]
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        #[cold]
        #[inline(never)]
        fn without<T>(work: impl FnOnce(&mut Workspace) -> T) -> T {
            work(&mut Workspace::default())
        }
        match WORKSPACE.try_with(std::ptr::from_ref) {
            // SAFETY: it lasts until this thread's destructors run, which is not during `work`.
            Ok(workspace) => work(&mut unsafe { &*workspace }.borrow_mut()),
            // Exit handlers and static destructors run after the thread's own has gone.
            Err(_) => without(work),
        }
    }

    #[inline(always)]
    pub fn take_slot(&mut self) -> Outcome<Vacancy<Record>> {
        let Some(mut vacancy) = self.slots.pop() else {
            return PRIMITIVES.take_vacancies(KEPT_SLOTS / 2, &mut self.slots);
        };
        self.kept -= vacancy.value().primitive.capacity();
        Ok(vacancy)
    }

    #[inline(always)]
    pub fn return_slot(&mut self, mut vacancy: Vacancy<Record>) {
        let capacity = vacancy.value().primitive.capacity();
        if self.kept + capacity > KEPT_CAPACITY {
            return PRIMITIVES.give_back([vacancy]);
        }
        if self.slots.len() == KEPT_SLOTS {
            self.give_back_oldest(KEPT_SLOTS / 2);
        }
        self.slots.push(vacancy);
        self.kept += capacity;
    }

    #[inline(never)]
    fn give_back_oldest(&mut self, count: usize) {
        let mut oldest: Slots = self.slots.drain(..count).collect();
        self.kept -= oldest.iter_mut().map(|old| old.value().primitive.capacity()).sum::<usize>();
        PRIMITIVES.give_back(oldest);
    }

    /// Frees the scratch memory.
    #[cold]
    pub fn release(&mut self) {
        (self.triangulator, self.scratch) = Default::default();
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.give_back_oldest(self.slots.len());
    }
}
