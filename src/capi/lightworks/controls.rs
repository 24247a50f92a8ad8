//! Starting and ending the use of the library, and its global controls.

use std::ptr;

use super::active::ACTIVE;
use super::refinements::{self, REFINEMENTS, shared_criteria};
use super::registry::{REGISTRY, Registry, note_change};
use super::table::PRIMITIVES;
use super::types::*;
use super::workspace::Workspace;
use super::{data, primitives};
use crate::capi::support::boundary::{Outcome, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers;

/// Does nothing: the library needs no setting up. Returns LI_STATUS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn LiInitialise() -> LtStatus {
    LI_STATUS_OK
}

/// Destroys all primitives, refinements and created LtData, and resets the controls.
///
/// It also frees the calling thread's scratch memory. The library can still be used afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn LiTerminate() -> LtStatus {
    status("LiTerminate", || {
        // Destroying fails only if another thread has just done it.
        PRIMITIVES.handles().for_each(|prim| drop(primitives::destroy(prim)));
        REFINEMENTS.handles().for_each(|refinement| drop(refinements::destroy(refinement)));
        ACTIVE.lock().shrink();
        let old = std::mem::replace(&mut *REGISTRY.lock(), Registry::INITIAL);
        note_change();
        // SAFETY: they have just been taken out of the registry.
        old.created_data.into_iter().for_each(|address| unsafe { data::free(address) });
        Workspace::with(|workspace| *workspace = Workspace::default());
        Ok(())
    })
}

fn unknown<T>(control: LtEnum) -> Outcome<T> {
    Err(format!("{control} is not a control").into())
}

/// Sets an LI_CONTROL_ value, or TRIREME_CONTROL_TRIANGLE_LIMIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiControlSet(control: LtEnum, value: *const LtData) -> LtStatus {
    status("LiControlSet", || {
        // SAFETY: the caller passes NULL or an LtData.
        let value = unsafe { pointers::reference(value, "value") }?;
        match control {
            LI_CONTROL_MESHING_REFINEMENT => {
                let handle = value.as_pointer()?;
                let criteria = shared_criteria(handle.cast())?;
                REGISTRY.lock().refinement = criteria.map(|criteria| (handle.addr(), criteria));
            }
            LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE => {
                let degrees = value.as_number()?;
                if !with_default_float_mode(|| (0.0..=180.0).contains(&degrees)) {
                    return Err(crate::triangulate::Error::BadTolerance.into());
                }
                REGISTRY.lock().options.angle_tolerance = degrees;
            }
            TRIREME_CONTROL_TRIANGLE_LIMIT => {
                REGISTRY.lock().options.triangle_limit = value.as_integer()?
            }
            LI_CONTROL_VERSION_NUMBER => return Err("the version number is read-only".into()),
            _ => return unknown(control),
        }
        note_change();
        Ok(())
    })
}

/// Reads a control into `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiControlGet(control: LtEnum, value: *mut LtData) -> LtStatus {
    status("LiControlGet", || {
        let registry = REGISTRY.lock();
        let current = match control {
            LI_CONTROL_MESHING_REFINEMENT => {
                let handle = registry.refinement.as_ref().map_or(0, |(handle, _)| *handle);
                LtData::of_pointer(ptr::without_provenance_mut(handle))
            }
            LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE => {
                LtData::of_number(registry.options.angle_tolerance)
            }
            TRIREME_CONTROL_TRIANGLE_LIMIT => LtData::of_integer(registry.options.triangle_limit),
            LI_CONTROL_VERSION_NUMBER => {
                let major: u32 = env!("CARGO_PKG_VERSION_MAJOR").parse()?;
                let minor: u32 = env!("CARGO_PKG_VERSION_MINOR").parse()?;
                let build: u32 = env!("CARGO_PKG_VERSION_PATCH").parse()?;
                LtData::of_integer(major << 24 | minor << 16 | build)
            }
            _ => return unknown(control),
        };
        // SAFETY: the caller passes NULL or room for an LtData.
        unsafe { current.store(value) }
    })
}
