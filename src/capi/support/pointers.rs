//! Turns callers' pointers into references and slices. NULL is refused, and so is an array that is
//! misaligned or too long to exist. Each error names the argument.

use super::boundary::{Failure, Outcome};
use crate::base::memory;

#[cold]
fn null(name: &str) -> Failure {
    format_args!("{name} is NULL").into()
}

#[inline]
fn check_array<T>(start: *const T, count: usize, name: &str) -> Outcome<()> {
    if start.is_null() {
        Err(null(name))
    } else if !start.is_aligned() {
        Err(format_args!("{name} is not aligned for its type").into())
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(format_args!("{name} cannot have {count} items").into())
    } else {
        Ok(())
    }
}

/// The argument `name` as a reference.
///
/// # Safety
/// `pointer` is NULL, or points to a `T` that nothing changes during `'a`.
#[inline]
pub unsafe fn reference<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    // SAFETY: the caller's promise.
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

/// The argument `name` as a mutable reference.
///
/// # Safety
/// `pointer` is NULL, or points to a `T` that nothing else uses during `'a`.
#[inline]
pub unsafe fn reference_mut<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    // SAFETY: the caller's promise.
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// The argument `name` as a slice. It may be NULL if `count` is 0.
///
/// # Safety
/// `start` is NULL, or points to `count` items that nothing changes during `'a`.
#[inline]
pub unsafe fn slice<'a, T>(start: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(start, count, name)?;
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// The argument `name` as a mutable slice. It may be NULL if `count` is 0.
///
/// # Safety
/// `start` is NULL, or points to `count` items that nothing else uses during `'a`.
#[inline]
pub unsafe fn slice_mut<'a, T>(start: *mut T, count: usize, name: &str) -> Outcome<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(start, count, name)?;
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts_mut(start, count) })
}

/// `value` in a box that the caller now owns. Unlike `Box::new`, it reports a lack of memory.
pub fn give_away<T>(value: T) -> Outcome<*mut T> {
    Ok(Box::into_raw(memory::boxed(value)?).cast())
}

/// Frees what [`give_away`] returned. NULL is ignored.
///
/// # Safety
/// `pointer` is NULL, or is from `give_away` and is not used again.
pub unsafe fn take_back<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: the caller's promise; a box of one `T` has the layout of a box of `[T; 1]`.
        drop(unsafe { Box::from_raw(pointer) });
    }
}
