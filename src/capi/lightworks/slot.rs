//! The place of a value that a handle names.
//!
//! One word is both the check of the handle and the lock, so a call costs one atomic exchange where
//! a mutex costs two, and filling a vacant slot costs none.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// A handle is, from the lowest bits up, an index, a generation and a kind.
pub const INDEX_BITS: u32 = 30;
pub const KIND_SHIFT: u32 = 60;
const GENERATION_BITS: usize = (1 << KIND_SHIFT) - (1 << INDEX_BITS);

/// The kind that stands in a slot's state while it is locked. That of a vacant slot is 0.
const LOCKED: usize = 0xf << KIND_SHIFT;

/// The index of the slot that `handle` names.
#[inline(always)]
pub fn index_of(handle: usize) -> usize {
    handle % (1 << INDEX_BITS)
}

/// A value, live or not. No two share a cache line, since they may be in use on different threads.
#[repr(align(64))]
pub struct Slot<T> {
    /// The handle that it has or last had, with another kind if it is locked or vacant.
    state: AtomicUsize,
    /// Held by the thread whose turn is next.
    queue: Mutex<()>,
    /// Facts about the value that can be read without the lock. Any change sets them to 0.
    notes: [AtomicUsize; 2],
    value: UnsafeCell<T>,
}

// SAFETY: the value is reached only through the slot's one `Guard` or its one `Vacancy`.
unsafe impl<T: Send> Sync for Slot<T> {}

/// The sole use of a live slot.
pub struct Guard<T: 'static> {
    slot: &'static Slot<T>,
    handle: usize,
}

/// The sole use of a slot that no handle names.
pub struct Vacancy<T: 'static>(&'static Slot<T>);

impl<T: Default> Slot<T> {
    pub fn new(index: usize) -> Self {
        let (queue, notes, value) = Default::default();
        Self { state: index.into(), queue, notes, value }
    }
}

impl<T> Slot<T> {
    /// Locks the slot if it has `handle`, whose kind is from 1 to 14.
    #[inline(always)]
    pub fn lock(&'static self, handle: usize) -> Option<Guard<T>> {
        debug_assert!((1..LOCKED >> KIND_SHIFT).contains(&(handle >> KIND_SHIFT)));
        let is_ours = !self.queue.is_locked() && self.try_lock(handle).is_ok() || self.wait(handle);
        is_ours.then(|| Guard { slot: self, handle })
    }

    #[inline(always)]
    fn try_lock(&self, handle: usize) -> Result<usize, usize> {
        self.state.compare_exchange(handle, handle | LOCKED, Acquire, Relaxed)
    }

    /// Unlocking wakes nobody, so the first in the queue looks again and again, ever less often.
    #[cold]
    fn wait(&self, handle: usize) -> bool {
        const BRIEF: Duration = Duration::from_micros(50);
        let (_turn, start) = (self.queue.lock(), Instant::now());
        loop {
            match self.try_lock(handle) {
                Err(state) if state == handle | LOCKED => match start.elapsed() {
                    waited if waited < BRIEF => thread::yield_now(),
                    waited => thread::sleep((waited / 8).min(20 * BRIEF)),
                },
                outcome => return outcome.is_ok(),
            }
        }
    }

    /// The note at `place`, if there is one and the slot has `handle` and is not locked.
    #[inline(always)]
    pub fn note(&self, handle: usize, place: usize) -> Option<usize> {
        let is_current = || self.state.load(Acquire) == handle;
        let note = is_current().then(|| self.notes[place].load(Acquire));
        note.filter(|&note| note != 0 && is_current())
    }

    /// The handle of this `kind` that it has, if it is live.
    pub fn handle(&self, kind: usize) -> Option<usize> {
        let state = self.state.load(Relaxed);
        (state & LOCKED != 0).then_some(state & !LOCKED | kind << KIND_SHIFT)
    }
}

impl<T> Guard<T> {
    /// Leaves `notes` that hold until the value is next borrowed for a change.
    #[inline(always)]
    pub fn leave_notes(&mut self, notes: [usize; 2]) {
        self.slot.notes.iter().zip(notes).for_each(|(place, note)| place.store(note, Release));
    }

    /// Ends the slot's handle.
    #[inline(always)]
    pub fn retire(mut self) -> Vacancy<T> {
        self.leave_notes([0; _]);
        self.handle &= !LOCKED;
        Vacancy(self.slot)
    }
}

impl<T> Drop for Guard<T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.slot.state.store(self.handle, Release);
    }
}

impl<T> Deref for Guard<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: no other guard can be made until this one is dropped.
        unsafe { &*self.slot.value.get() }
    }
}

impl<T> DerefMut for Guard<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.leave_notes([0; _]);
        // SAFETY: no other guard can be made until this one is dropped.
        unsafe { &mut *self.slot.value.get() }
    }
}

impl<T> Vacancy<T> {
    /// # Safety
    /// `slot` is new, and this is called once for it.
    pub unsafe fn of(slot: &'static Slot<T>) -> Self {
        Self(slot)
    }

    #[inline(always)]
    pub fn value(&mut self) -> &mut T {
        // SAFETY: no guard can be made until this vacancy is used up.
        unsafe { &mut *self.0.value.get() }
    }

    /// Gives the slot a new handle of this `kind`.
    #[inline(always)]
    pub fn occupy(self, kind: usize) -> usize {
        let last = self.0.state.load(Relaxed);
        let generation = (last + (1 << INDEX_BITS)) & GENERATION_BITS;
        let handle = kind << KIND_SHIFT | generation | index_of(last);
        self.0.state.store(handle, Release);
        handle
    }
}
