//! The table of live blocks and objects, with their reference counts.
//!
//! A *block* is memory from `pfMalloc`. An *object* is a mesh, geoset or geostate: a two-word
//! [`Object`] header that points to its state. The header is a block of its own if a C call made it.
//! If a C++ constructor did, it is the `pfObject` base of a class, which may be in a block (after
//! `new`) or anywhere else. The table's lock is never held while an object is destroyed.
//!
//! A `HandleTable` cannot serve here. Performer's pointers must be real addresses, since callers read
//! blocks directly and C++ derives from objects, and `pfRef` and `pfDelete` take any pointer at all.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::types::trireme_pf_deleter;
use crate::base::memory::OutOfMemory;
use crate::capi::support::boundary::Outcome;
use crate::capi::support::pointers::{give_away, reference, take_back};

/// What a pointer to a mesh, geoset or geostate leads to. It has the layout of the class `pfObject`.
#[repr(C)]
pub struct Object<T> {
    vtable: *const c_void,
    /// NULL if a C++ constructor ran out of memory.
    state: *mut T,
}

/// The state of the argument `name`. It is not NULL.
///
/// # Safety
/// `object` is NULL or a live object.
#[inline]
pub unsafe fn state_of<T>(object: *const Object<T>, name: &str) -> Outcome<*mut T> {
    // SAFETY: the caller's promise.
    let state = unsafe { reference(object, name) }?.state;
    if state.is_null() { Err(OutOfMemory.into()) } else { Ok(state) }
}

struct Registration {
    references: c_int,
    /// Tells it from earlier entries at the same address.
    serial: u64,
    /// Whether the memory is from `pfMalloc`, and so ours to free.
    is_block: bool,
    /// Frees the state, if this is an object.
    drop_state: Option<unsafe fn(*mut c_void)>,
    /// Runs C++'s `delete`, if a constructor made the object.
    deleter: trireme_pf_deleter,
}

/// Keyed by the complement of the address, so that a leak checker still sees a block that the caller
/// loses. `None` when empty, so that the table itself does not show as a leak.
static ENTRIES: Mutex<Option<HashMap<usize, Registration>>> = Mutex::new(None);

/// Applies `change` to the entry at `pointer`, which is made if there is none.
fn with_new_entry(pointer: *const c_void, change: impl FnOnce(&mut Registration)) -> Outcome<()> {
    static CREATED: AtomicU64 = AtomicU64::new(0);
    let mut entries = ENTRIES.lock();
    let entries = entries.get_or_insert_default();
    entries.try_reserve(1).map_err(OutOfMemory::from)?;
    change(entries.entry(!pointer.addr()).or_insert_with(|| {
        let serial = CREATED.fetch_add(1, Ordering::Relaxed);
        Registration { references: 0, serial, is_block: false, drop_state: None, deleter: None }
    }));
    Ok(())
}

/// Applies `change` to the entry at `pointer`, if there is one.
fn with_entry<T>(pointer: *const c_void, change: impl FnOnce(&mut Registration) -> T) -> Option<T> {
    ENTRIES.lock().as_mut()?.get_mut(&!pointer.addr()).map(change)
}

fn remove(
    entries: &mut Option<HashMap<usize, Registration>>,
    pointer: *const c_void,
) -> Option<Registration> {
    let entry = entries.as_mut()?.remove(&!pointer.addr());
    entries.take_if(|entries| entries.is_empty());
    entry
}

/// Registers a `block` from the C allocator, which is NULL if there was no memory.
///
/// # Safety
/// Nothing else owns the block.
pub unsafe fn adopt(block: *mut c_void) -> Outcome<*mut c_void> {
    if block.is_null() {
        return Err(OutOfMemory.into());
    }
    // SAFETY: the caller's promise.
    let free = |_: &_| unsafe { libc::free(block) };
    with_new_entry(block, |entry| entry.is_block = true).inspect_err(free).map(|()| block)
}

/// Resizes the block at `block`, which keeps its reference count. On failure it is unchanged.
pub fn resize(block: *mut c_void, size: usize) -> Outcome<*mut c_void> {
    let mut entries = ENTRIES.lock();
    let entries = entries.as_mut().filter(|entries| entries.contains_key(&!block.addr()));
    let entries = entries.ok_or("the block has been freed")?;
    entries.try_reserve(1).map_err(OutOfMemory::from)?;
    // SAFETY: the table says that the block is live, and the lock keeps it so.
    let moved = unsafe { libc::realloc(block, size.max(1)) };
    if moved.is_null() {
        return Err(OutOfMemory.into());
    }
    if let Some(entry) = entries.remove(&!block.addr()) {
        entries.insert(!moved.addr(), entry);
    }
    Ok(moved)
}

/// Makes the header at `object` a live object with this `state`.
///
/// # Safety
/// `object` points to a header whose state is NULL, and which stays there until it is destroyed.
pub unsafe fn attach<T>(
    object: *mut Object<T>,
    state: T,
    deleter: trireme_pf_deleter,
) -> Outcome<()> {
    unsafe fn drop_state<T>(object: *mut c_void) {
        // SAFETY: this is called once, with the object to which a `T` was attached.
        unsafe { take_back((*object.cast::<Object<T>>()).state) };
    }
    let state = give_away(state)?;
    state.expose_provenance();
    let register = |entry: &mut Registration| {
        entry.drop_state = Some(drop_state::<T>);
        entry.deleter = deleter;
    };
    // SAFETY: the caller's promise; nothing else has the state yet.
    unsafe {
        with_new_entry(object.cast(), register).inspect_err(|_| take_back(state))?;
        (*object).state = state;
    }
    Ok(())
}

/// Frees the state of an object whose C++ destructor is running. Its memory is left alone.
pub fn detach(object: *mut c_void) {
    let found = with_entry(object, |entry| {
        entry.deleter = None;
        (entry.drop_state.take(), entry.is_block)
    });
    let Some((Some(drop_state), is_block)) = found else { return };
    if !is_block {
        remove(&mut ENTRIES.lock(), object);
    }
    // SAFETY: the table said that the object was live, and no longer does.
    unsafe { drop_state(object) };
}

/// A new object with this `state`, in a block of its own.
pub fn create<T>(state: T) -> Outcome<*mut Object<T>> {
    // C++ may `delete` an object that C made, which calls one of the first two entries of its
    // virtual table (the second in the Itanium ABI, the first in Microsoft's).
    extern "C" fn delete(object: *mut c_void) {
        release(object, 0);
    }
    static VTABLE: [extern "C" fn(*mut c_void); 2] = [delete; 2];
    // SAFETY: the block is new, and is large enough and aligned for the header.
    unsafe {
        let object = adopt(libc::malloc(size_of::<Object<T>>()))?.cast::<Object<T>>();
        object.write(Object { vtable: VTABLE.as_ptr().cast(), state: null_mut() });
        attach(object, state, None).inspect_err(|_| _ = release(object.cast(), 0))?;
        Ok(object)
    }
}

/// Whether `pointer` is an object rather than a plain block. `None` if it is neither.
pub fn is_object(pointer: *const c_void) -> Option<bool> {
    with_entry(pointer, |entry| entry.drop_state.is_some())
}

/// Adds `change` to the reference count at `pointer`, if there is one, and returns the new count.
pub fn add_references(pointer: *const c_void, change: c_int) -> Option<c_int> {
    with_entry(pointer, |entry| {
        entry.references = entry.references.saturating_add(change).max(0);
        entry.references
    })
}

/// Takes `dropped` references from the block or object at `pointer`, if there is one. Frees it if
/// none is left and the memory is ours, and returns whether it did.
pub fn release(pointer: *mut c_void, dropped: c_int) -> Option<bool> {
    let mut entries = ENTRIES.lock();
    let entry = entries.as_mut()?.get_mut(&!pointer.addr())?;
    entry.references = entry.references.saturating_sub(dropped).max(0);
    if entry.references > 0 || !entry.is_block {
        return Some(false);
    }
    if let Some(deleter) = entry.deleter.take() {
        drop(entries);
        // SAFETY: the object's constructor gave this function, which calls `detach` and `pfFree`.
        unsafe { deleter(pointer) };
        return Some(true);
    }
    let entry = remove(&mut entries, pointer)?;
    drop(entries);
    // SAFETY: the table said that the block was live, and no longer does.
    unsafe {
        if let Some(drop_state) = entry.drop_state {
            drop_state(pointer);
        }
        libc::free(pointer);
    }
    Some(true)
}

/// A caller's pointer, which holds a reference if it is a block or an object. Dropping it acts as
/// `pfUnrefDelete`.
pub struct CountedPointer<T> {
    /// What the caller gave, which may be NULL.
    pub pointer: *mut T,
    serial: Option<u64>,
}

impl<T> CountedPointer<T> {
    fn current_serial(&self) -> Option<u64> {
        with_entry(self.pointer.cast(), |entry| entry.serial)
    }

    /// Whether it holds a reference to something that the caller has not freed meanwhile.
    pub fn is_counted(&self) -> bool {
        self.serial.is_some() && self.serial == self.current_serial()
    }

    /// Holds `pointer` instead. The old one loses its reference, but is not freed.
    pub fn replace(&mut self, pointer: *mut T) {
        if self.is_counted() {
            add_references(self.pointer.cast(), -1);
        }
        self.pointer = pointer;
        self.serial = add_references(pointer.cast(), 1).and_then(|_| self.current_serial());
    }
}

impl<T> Default for CountedPointer<T> {
    fn default() -> Self {
        Self { pointer: null_mut(), serial: None }
    }
}

impl<T> Drop for CountedPointer<T> {
    fn drop(&mut self) {
        if self.is_counted() {
            release(self.pointer.cast(), 1);
        }
    }
}
