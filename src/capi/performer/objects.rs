//! Memory and objects that the library allocates, with their reference counts.

use std::alloc::Layout;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::notify::noticing;
use super::types::{pfGeoSet, pfGeoState, pfMesh};
use crate::base::memory::OutOfMemory;
use crate::capi::support::boundary::Outcome;

/// What an allocation holds, and so how it is taken down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Memory,
    GeoState,
    GeoSet,
    Mesh,
}

struct Object {
    kind: Kind,
    references: c_int,
    /// Tells it from earlier objects at its address.
    serial: u64,
}

/// By the complement of their address, so that a leak checker still sees one that a caller loses.
/// `None` when there are none, so that the table itself is not left behind.
static OBJECTS: Mutex<Option<HashMap<usize, Object>>> = Mutex::new(None);

/// Takes charge of a `block` from the C allocator, which is NULL if there was no memory.
fn adopt(block: *mut c_void, kind: Kind) -> Outcome<*mut c_void> {
    let mut objects = OBJECTS.lock();
    let objects = objects.get_or_insert_default();
    if block.is_null() || objects.try_reserve(1).is_err() {
        // SAFETY: the block is from the C allocator, and nothing else knows of it.
        unsafe { libc::free(block) };
        return Err(OutOfMemory.into());
    }
    static CREATED: AtomicU64 = AtomicU64::new(0);
    let serial = CREATED.fetch_add(1, Ordering::Relaxed);
    objects.insert(!block.addr(), Object { kind, references: 0, serial });
    Ok(block)
}

/// A new object of this `kind`, which `make` builds knowing its address.
pub fn create<T>(kind: Kind, make: impl FnOnce(*mut T) -> T) -> Outcome<*mut T> {
    const { assert!(Layout::new::<T>().align() <= 2 * size_of::<usize>()) };
    // SAFETY: any size may be asked for.
    let object = adopt(unsafe { libc::malloc(size_of::<T>()) }, kind)?.cast::<T>();
    // SAFETY: the block is large enough and aligned for a `T`.
    unsafe { object.write(make(object)) };
    Ok(object)
}

/// Applies `change` to the object at `pointer`, if the library allocated one there.
fn with_object<T>(pointer: *const c_void, change: impl FnOnce(&mut Object) -> T) -> Option<T> {
    OBJECTS.lock().as_mut()?.get_mut(&!pointer.addr()).map(change)
}

/// The kind of the object at `pointer`, if there is one.
fn kind_of(pointer: *const c_void) -> Option<Kind> {
    with_object(pointer, |object| object.kind)
}

fn ours<T>(pointer: *const c_void, found: Option<T>) -> Outcome<T> {
    found.ok_or_else(|| match pointer.is_null() {
        true => "the pointer is NULL".into(),
        false => "the pointer is not a live object or pfMalloc block".into(),
    })
}

/// Adds `change` to the count of the object at `pointer`, if there is one, and returns the count.
fn count_references(pointer: *const c_void, change: c_int) -> Option<c_int> {
    with_object(pointer, |object| {
        object.references = object.references.saturating_add(change).max(0);
        object.references
    })
}

/// Takes `dropped` references from the object at `pointer`, if there is one, and frees it if none
/// is left. Returns whether it did.
fn release(pointer: *mut c_void, dropped: c_int) -> Option<bool> {
    let mut guard = OBJECTS.lock();
    let objects = guard.as_mut()?;
    let object = objects.get_mut(&!pointer.addr())?;
    object.references = object.references.saturating_sub(dropped).max(0);
    if object.references > 0 {
        return Some(false);
    }
    let kind = objects.remove(&!pointer.addr())?.kind;
    guard.take_if(|objects| objects.is_empty());
    // A geoset releases what it holds as it goes.
    drop(guard);
    // SAFETY: the table said that the block is live and of this kind, and now has forgotten it.
    unsafe {
        match kind {
            Kind::Memory | Kind::GeoState => {}
            Kind::GeoSet => pointer.cast::<pfGeoSet>().drop_in_place(),
            Kind::Mesh => pointer.cast::<pfMesh>().drop_in_place(),
        }
        libc::free(pointer);
    }
    Some(true)
}

/// A caller's pointer, with a reference to what it points to if the library allocated that.
pub struct Held<T> {
    pub pointer: *mut T,
    serial: Option<u64>,
}

impl<T> Held<T> {
    fn current_serial(&self) -> Option<u64> {
        with_object(self.pointer.cast(), |object| object.serial)
    }

    /// Whether it has a reference to an object that has not been freed behind its back.
    fn is_counted(&self) -> bool {
        self.serial.is_some() && self.serial == self.current_serial()
    }

    /// Holds `pointer` instead. The old one loses its reference, but is left to the caller.
    pub fn replace(&mut self, pointer: *mut T) {
        if self.is_counted() {
            count_references(self.pointer.cast(), -1);
        }
        self.pointer = pointer;
        self.serial = count_references(pointer.cast(), 1).and_then(|_| self.current_serial());
    }
}

impl<T> Default for Held<T> {
    fn default() -> Self {
        Self { pointer: null_mut(), serial: None }
    }
}

impl<T> Drop for Held<T> {
    fn drop(&mut self) {
        if self.is_counted() {
            release(self.pointer.cast(), 1);
        }
    }
}

/// Does nothing, and need not be called. Returns 1.
#[unsafe(no_mangle)]
pub extern "C" fn pfInit() -> c_int {
    1
}

/// Does nothing, and need not be called. Returns 1.
#[unsafe(no_mangle)]
pub extern "C" fn pfConfig() -> c_int {
    1
}

/// Does nothing, and returns.
#[unsafe(no_mangle)]
pub extern "C" fn pfExit() {}

/// Returns NULL, which means the heap. Every call ignores its arena.
#[unsafe(no_mangle)]
pub extern "C" fn pfGetSharedArena() -> *mut c_void {
    null_mut()
}

/// Allocates `size` bytes that have a reference count, at first 0. Returns NULL if it cannot.
#[unsafe(no_mangle)]
pub extern "C" fn pfMalloc(size: usize, arena: *mut c_void) -> *mut c_void {
    let _ = arena;
    // SAFETY: any size may be asked for.
    noticing("pfMalloc", null_mut(), || adopt(unsafe { libc::malloc(size.max(1)) }, Kind::Memory))
}

/// As pfMalloc, for `count` items of `size` bytes, all zero.
#[unsafe(no_mangle)]
pub extern "C" fn pfCalloc(count: usize, size: usize, arena: *mut c_void) -> *mut c_void {
    let _ = arena;
    noticing("pfCalloc", null_mut(), || {
        let bytes = count.checked_mul(size).ok_or(OutOfMemory)?;
        // SAFETY: any size may be asked for.
        adopt(unsafe { libc::calloc(bytes.max(1), 1) }, Kind::Memory)
    })
}

/// Frees a block from pfMalloc or pfCalloc, whatever its reference count.
#[unsafe(no_mangle)]
pub extern "C" fn pfFree(block: *mut c_void) {
    noticing("pfFree", (), || {
        if ours(block, kind_of(block))? != Kind::Memory {
            return Err("the pointer is an object: use pfDelete".into());
        }
        release(block, c_int::MAX);
        Ok(())
    });
}

/// Frees an object or a block and returns 1, unless its reference count is above 0.
#[unsafe(no_mangle)]
pub extern "C" fn pfDelete(object: *mut c_void) -> c_int {
    noticing("pfDelete", 0, || ours(object, release(object, 0)).map(c_int::from))
}

/// pfUnref, and then pfDelete.
#[unsafe(no_mangle)]
pub extern "C" fn pfUnrefDelete(object: *mut c_void) -> c_int {
    noticing("pfUnrefDelete", 0, || ours(object, release(object, 1)).map(c_int::from))
}

/// Adds 1 to the reference count of an object or a block, and returns the new count.
#[unsafe(no_mangle)]
pub extern "C" fn pfRef(object: *mut c_void) -> c_int {
    noticing("pfRef", 0, || ours(object, count_references(object, 1)))
}

/// Takes 1 from a reference count that is above 0, and returns the new count. It frees nothing.
#[unsafe(no_mangle)]
pub extern "C" fn pfUnref(object: *mut c_void) -> c_int {
    noticing("pfUnref", 0, || ours(object, count_references(object, -1)))
}

/// The reference count of an object or a block.
#[unsafe(no_mangle)]
pub extern "C" fn pfGetRef(object: *const c_void) -> c_int {
    noticing("pfGetRef", 0, || ours(object, count_references(object, 0)))
}

/// A new geostate. It holds no state: faces are only told apart by it.
#[unsafe(no_mangle)]
pub extern "C" fn pfNewGState(arena: *mut c_void) -> *mut pfGeoState {
    let _ = arena;
    noticing("pfNewGState", null_mut(), || create(Kind::GeoState, |_| 0))
}
