//! What each thread keeps between LightWorks calls: scratch memory, and vacant slots for primitives.
//!
//! With these, a thread that makes, triangulates and destroys small primitives allocates nothing and
//! takes no lock that other threads want (benchmark rows "100k footprints, one each" and "many
//! callers"). Invariant: between calls, a workspace holds at most `MAX_KEPT_BYTES`.

use std::cell::RefCell;
use std::mem::take;

use smallvec::SmallVec;

use super::registry::CachedOptions;
use super::table::{PRIMITIVES, PrimitiveRecord};
use crate::base::heap_size::HeapSize;
use crate::capi::support::boundary::Outcome;
use crate::capi::support::handle_table::Vacancy;
use crate::capi::support::pages::drop_and_release;
use crate::primitive::Primitive;
use crate::triangulate::{Error, Options, Triangulation, Triangulator};

const MAX_KEPT_BYTES: usize = 8_000_000;

/// Scratch up to this size is simply freed, so that `malloc` can reuse its pages: faulting them in
/// again doubles the time for 100,000 corners. The pages of more go back to the system.
const MAX_BYTES_LEFT_TO_MALLOC: usize = 32 << 20;

/// Half as many are taken from the table at a time, or given back to it.
const MAX_KEPT_SLOTS: usize = 32;

/// A vacant slot, with the bytes that the arrays of its last primitive still take.
type SpareSlot = (Vacancy<PrimitiveRecord>, usize);

#[derive(Default)]
pub struct Workspace {
    pub options: CachedOptions,
    triangulator: Triangulator,
    result: Triangulation,
    /// The size of `triangulator` and `result`.
    scratch_bytes: usize,
    /// The one that was vacated last is at the end.
    slots: SmallVec<[SpareSlot; MAX_KEPT_SLOTS]>,
    /// The sum of the sizes in `slots`.
    slot_bytes: usize,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

impl Workspace {
    /// Runs `work` with the calling thread's workspace.
    #[inline]
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        // Out of line, as a workspace would take kilobytes of every caller's stack frame.
        #[cold]
        #[inline(never)]
        fn with_temporary<T>(work: impl FnOnce(&mut Workspace) -> T) -> T {
            work(&mut Workspace::default())
        }
        // Exit handlers and static destructors run after the thread's own has been dropped.
        match WORKSPACE.try_with(|_| ()) {
            Ok(()) => WORKSPACE.with_borrow_mut(work),
            Err(_) => with_temporary(work),
        }
    }

    /// Triangulates `primitive` in place.
    #[inline]
    pub fn triangulate(
        &mut self,
        primitive: &mut Primitive,
        options: &Options,
    ) -> Result<(), Error> {
        let outcome = primitive.triangulate(options, &mut self.triangulator, &mut self.result);
        self.scratch_bytes = self.triangulator.heap_size() + self.result.heap_size();
        // The error may be a lack of memory.
        if outcome.is_err() || self.scratch_bytes > MAX_KEPT_BYTES {
            self.free_scratch();
        }
        if self.scratch_bytes + self.slot_bytes > MAX_KEPT_BYTES {
            self.give_back_oldest(self.slots.len());
        }
        outcome
    }

    #[cold]
    fn free_scratch(&mut self) {
        let scratch = (take(&mut self.triangulator), take(&mut self.result));
        if take(&mut self.scratch_bytes) > MAX_BYTES_LEFT_TO_MALLOC {
            drop_and_release(scratch.0);
            drop_and_release(scratch.1);
        }
    }

    /// A slot for a new primitive.
    #[inline]
    pub fn take_slot(&mut self) -> Outcome<Vacancy<PrimitiveRecord>> {
        let Some((vacancy, bytes)) = self.slots.pop() else {
            return PRIMITIVES.take_vacancies(MAX_KEPT_SLOTS / 2, |new| self.slots.push((new, 0)));
        };
        self.slot_bytes -= bytes;
        Ok(vacancy)
    }

    /// Keeps the slot of a destroyed primitive, whose arrays take `bytes`, if there is room.
    #[inline]
    pub fn return_slot(&mut self, vacancy: Vacancy<PrimitiveRecord>, bytes: usize) {
        if self.scratch_bytes + self.slot_bytes + bytes > MAX_KEPT_BYTES {
            return PRIMITIVES.give_back([vacancy]);
        }
        if self.slots.len() == MAX_KEPT_SLOTS {
            self.give_back_oldest(MAX_KEPT_SLOTS / 2);
        }
        self.slots.push((vacancy, bytes));
        self.slot_bytes += bytes;
    }

    fn give_back_oldest(&mut self, count: usize) {
        self.slot_bytes -= self.slots[..count].iter().map(|(_, bytes)| bytes).sum::<usize>();
        let oldest = self.slots.drain(..count).map(|(vacancy, _)| vacancy);
        PRIMITIVES.give_back(oldest.collect::<SmallVec<[_; MAX_KEPT_SLOTS]>>());
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.give_back_oldest(self.slots.len());
    }
}
