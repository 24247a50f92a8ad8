//! Passes tessellators that the real libGLU made back to it.
//!
//! A program that opens libGLU and looks its functions up there bypasses a preloaded replacement.
//! But libGLU calls some of its own exports through the dynamic linker, and those calls arrive here.

use std::ffi::{CStr, c_void};

/// The function `name` of the libGLU that the process has loaded; NULL if there is none.
#[cold]
pub fn libglu_function(name: &CStr) -> *mut c_void {
    // SAFETY: the names are C strings. Whoever made the tessellator keeps the library loaded, so the
    // function outlives this handle.
    unsafe {
        let library = libc::dlopen(c"libGLU.so.1".as_ptr(), libc::RTLD_NOLOAD | libc::RTLD_LAZY);
        if library.is_null() {
            return library;
        }
        let function = libc::dlsym(library, name.as_ptr());
        libc::dlclose(library);
        function
    }
}
