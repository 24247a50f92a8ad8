//! The calls behind the constructors, destructors and `delete` of the C++ classes.

use std::ffi::{c_int, c_void};

use super::geoset_state::GeoSet;
use super::mesh_state::SharedMesh;
use super::notify::with_notify;
use super::registry::{attach, detach, release};
use super::types::trireme_pf_deleter;
use crate::capi::support::boundary::boundary;

/// The classes that trireme_pf_construct makes.
pub const TRIREME_PF_GEOSTATE: c_int = 0;
pub const TRIREME_PF_GEOSET: c_int = 1;
pub const TRIREME_PF_MESH: c_int = 2;

/// Gives a pfObject the state of the class `kind`. pfDelete will pass the object to `deleter`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn trireme_pf_construct(
    object: *mut c_void,
    kind: c_int,
    deleter: trireme_pf_deleter,
) {
    // SAFETY: pfObject's constructor passes itself, with its state set to NULL.
    with_notify("pfObject", (), || unsafe {
        match kind {
            _ if object.is_null() => Err("object is NULL".into()),
            TRIREME_PF_GEOSTATE => attach(object.cast(), (), deleter),
            TRIREME_PF_GEOSET => attach(object.cast(), GeoSet::new(), deleter),
            TRIREME_PF_MESH => attach(object.cast(), SharedMesh::new(), deleter),
            _ => Err(format_args!("the class {kind} is unknown").into()),
        }
    });
}

/// Frees what trireme_pf_construct gave to a pfObject.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_pf_destruct(object: *mut c_void) {
    boundary("~pfObject", (), || {
        detach(object);
        Ok(())
    });
}

/// Frees `block` and returns 1 if it is from pfMalloc. Otherwise returns 0, with no notice.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_pf_try_free(block: *mut c_void) -> c_int {
    boundary("delete", 0, || Ok(release(block, c_int::MAX).is_some().into()))
}
