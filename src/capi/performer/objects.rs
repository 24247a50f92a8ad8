//! The calls that allocate, free and count references to blocks and objects.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use super::notify::with_notify;
use super::registry::{self, add_references, adopt, release};
use super::types::pfGeoState;
use crate::base::memory::OutOfMemory;
use crate::capi::support::boundary::Outcome;

/// What the registry `found` at `pointer`, or an error if that was nothing.
fn known<T>(pointer: *const c_void, found: Option<T>) -> Outcome<T> {
    found.ok_or_else(|| match pointer.is_null() {
        true => "the pointer is NULL".into(),
        false => "the pointer is not a live object or pfMalloc block".into(),
    })
}

fn require_plain_block(pointer: *const c_void) -> Outcome<()> {
    match known(pointer, registry::is_object(pointer))? {
        true => Err("the pointer is an object: use pfDelete".into()),
        false => Ok(()),
    }
}

/// Does nothing, and need not be called. Returns 1.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfInit() -> c_int {
    1
}

/// Does nothing, and need not be called. Returns 1.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfConfig() -> c_int {
    1
}

/// Does nothing. Unlike Performer's, it does not end the program.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfExit() {}

/// Returns NULL, which means the heap. Every call ignores its arena.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfGetSharedArena() -> *mut c_void {
    null_mut()
}

/// Allocates `size` bytes that have a reference count, at first 0. Returns NULL if it cannot.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfMalloc(size: usize, arena: *mut c_void) -> *mut c_void {
    let _ = arena;
    // SAFETY: the block is new.
    with_notify("pfMalloc", null_mut(), || unsafe { adopt(libc::malloc(size.max(1))) })
}

/// As pfMalloc, for `count` items of `size` bytes, all zero.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfCalloc(count: usize, size: usize, arena: *mut c_void) -> *mut c_void {
    let _ = arena;
    with_notify("pfCalloc", null_mut(), || {
        let bytes = count.checked_mul(size).ok_or(OutOfMemory)?;
        // SAFETY: the block is new.
        unsafe { adopt(libc::calloc(bytes.max(1), 1)) }
    })
}

/// Resizes a block, which keeps its contents and reference count but may move. A geoset or mesh that
/// points to it must be given the new address. Returns NULL, with the block unchanged, if it cannot.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfRealloc(block: *mut c_void, size: usize) -> *mut c_void {
    with_notify("pfRealloc", null_mut(), || {
        require_plain_block(block)?;
        registry::resize(block, size)
    })
}

/// Frees a block from pfMalloc or pfCalloc, whatever its reference count.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfFree(block: *mut c_void) {
    with_notify("pfFree", (), || {
        require_plain_block(block)?;
        release(block, c_int::MAX);
        Ok(())
    });
}

/// Frees an object or a block and returns 1. Returns 0, and frees nothing, if its reference count is
/// above 0 or it is a C++ object that `new` did not make. Returns -1 for any other pointer.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfDelete(object: *mut c_void) -> c_int {
    with_notify("pfDelete", -1, || known(object, release(object, 0)).map(c_int::from))
}

/// pfUnref, and then pfDelete.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfUnrefDelete(object: *mut c_void) -> c_int {
    with_notify("pfUnrefDelete", -1, || known(object, release(object, 1)).map(c_int::from))
}

/// Adds 1 to the reference count of an object or a block, and returns the new count.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfRef(object: *mut c_void) -> c_int {
    with_notify("pfRef", 0, || known(object, add_references(object, 1)))
}

/// Takes 1 from a reference count that is above 0, and returns the new count. It frees nothing.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfUnref(object: *mut c_void) -> c_int {
    with_notify("pfUnref", 0, || known(object, add_references(object, -1)))
}

/// The same as pfUnref.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfUnrefGetRef(object: *mut c_void) -> c_int {
    with_notify("pfUnrefGetRef", 0, || known(object, add_references(object, -1)))
}

/// The reference count of an object or a block.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfGetRef(object: *const c_void) -> c_int {
    with_notify("pfGetRef", 0, || known(object, add_references(object, 0)))
}

/// A new geostate. It has no settings, and serves only to tell groups of faces apart.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn pfNewGState(arena: *mut c_void) -> *mut pfGeoState {
    let _ = arena;
    with_notify("pfNewGState", null_mut(), || Ok(registry::create(())?.cast()))
}
