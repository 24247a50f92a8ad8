//! Making and destroying primitives, and the calls that change one without triangulating it.

use std::ptr;

use super::active::ACTIVE;
use super::table::{PRIMITIVES, PrimitiveRecord, lock_polygons};
use super::types::*;
use super::workspace::Workspace;
use crate::base::heap_size::HeapSize;
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::primitive::Primitive;

/// Makes a primitive of type `kind`, which `fill` is given empty.
#[inline]
pub(crate) fn create(
    kind: LtEnum,
    fill: impl FnOnce(&mut Primitive) -> Outcome<()>,
) -> Outcome<LtPrim> {
    PRIMITIVES.occupy(Workspace::with(Workspace::take_slot)?, |record| {
        record.kind = kind;
        fill(&mut record.primitive)
    })
}

/// Destroys `prim`. The calling thread may keep its slot and arrays for its next primitive.
pub(super) fn destroy(prim: LtPrim) -> Outcome<()> {
    let mut record = PRIMITIVES.lock(prim)?;
    deactivate(&mut record, prim);
    record.refinement = None;
    record.primitive.clear();
    let bytes = record.primitive.heap_size();
    let vacancy = record.vacate();
    Workspace::with(|workspace| workspace.return_slot(vacancy, bytes));
    Ok(())
}

fn deactivate(record: &mut PrimitiveRecord, prim: LtPrim) {
    if std::mem::take(&mut record.is_active) {
        ACTIVE.lock().remove(prim.addr());
    }
}

/// Makes an empty LI_PRIM_TYPE_SURFACE, which cannot be triangulated.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_create_surface() -> LtPrim {
    boundary("trireme_prim_create_surface", ptr::null_mut(), || {
        create(LI_PRIM_TYPE_SURFACE, |_| Ok(()))
    })
}

/// Destroys a primitive, and takes it off the active list.
#[unsafe(no_mangle)]
pub extern "C" fn LiPrimitiveDestroy(prim: LtPrim) -> LtStatus {
    status("LiPrimitiveDestroy", || destroy(prim))
}

/// Reverses the winding of every polygon of a polygon or mesh, and negates its normals.
#[unsafe(no_mangle)]
pub extern "C" fn LiPrimitiveReverse(prim: LtPrim) -> LtStatus {
    status("LiPrimitiveReverse", || {
        with_default_float_mode(|| Ok(lock_polygons(prim)?.primitive.reverse()?))
    })
}

/// Puts a primitive at the end of the list that LiExecute works on, or with FALSE takes it off.
///
/// One that is on the list already keeps its place.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_set_active(prim: LtPrim, active: LtBoolean) -> LtStatus {
    status("trireme_prim_set_active", || {
        let mut record = PRIMITIVES.lock(prim)?;
        if active == 0 {
            deactivate(&mut record, prim);
        } else if !record.is_active {
            ACTIVE.lock().push(prim.addr())?;
            record.is_active = true;
        }
        Ok(())
    })
}
