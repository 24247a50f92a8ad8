//! Primitives behind their handles: their life, and the calls that change one without meshing it.

use std::ptr;

use super::handle::Table;
use super::registry::{ACTIVE, SharedCriteria};
use super::slot::Guard;
use super::types::*;
use super::workspace::Workspace;
use crate::base::memory::prefetch_bytes;
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::primitive::Primitive;

/// A primitive, with what only LightWorks knows of it.
#[derive(Default)]
pub(crate) struct Record {
    pub primitive: Primitive,
    pub(super) kind: LtEnum,
    pub(super) refinement: Option<SharedCriteria>,
    is_active: bool,
}

pub(super) static PRIMITIVES: Table<Record, 0xa> = Table::new("primitive");

/// Locks `prim`, which must be a polygon or a mesh.
#[inline(always)]
pub(crate) fn lock_polygons(prim: LtPrim) -> Outcome<Guard<Record>> {
    let record = PRIMITIVES.lock(prim)?;
    if record.kind == LI_PRIM_TYPE_SURFACE {
        Err("the primitive is not a polygon or mesh".into())
    } else {
        Ok(record)
    }
}

/// Makes a primitive of type `kind`, which `fill` is given empty. Call it inside `with_default_float_mode`.
#[inline(always)]
pub(crate) fn create(
    kind: LtEnum,
    fill: impl FnOnce(&mut Primitive) -> Outcome<()>,
) -> Outcome<LtPrim> {
    let mut vacancy = Workspace::with(
        #[inline(always)]
        |workspace| workspace.take_slot(),
    )?;
    vacancy.value().kind = kind;
    if let Err(failure) = fill(&mut vacancy.value().primitive) {
        PRIMITIVES.give_back([vacancy]);
        return Err(failure);
    }
    Ok(PRIMITIVES.occupy(vacancy))
}

#[inline(always)]
pub(super) fn destroy(prim: LtPrim) -> Outcome<()> {
    let mut guard = PRIMITIVES.lock(prim)?;
    let record = &mut *guard;
    record.deactivate(prim);
    record.refinement = None;
    record.primitive.clear();
    // It may soon be freed, and `free` reads what lies before it.
    prefetch_bytes(record.primitive.positions().as_ptr().cast::<u8>().wrapping_sub(8), 1);
    let vacancy = guard.retire();
    Workspace::with(
        #[inline(always)]
        |workspace| workspace.return_slot(vacancy),
    );
    Ok(())
}

impl Record {
    #[inline(always)]
    fn deactivate(&mut self, prim: LtPrim) {
        if std::mem::take(&mut self.is_active) {
            ACTIVE.lock().remove(prim.addr());
        }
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

/// Appends a primitive to the list that LiExecute works on, unless it is there, or removes it.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_set_active(prim: LtPrim, active: LtBoolean) -> LtStatus {
    status("trireme_prim_set_active", || {
        let mut record = PRIMITIVES.lock(prim)?;
        if active == 0 {
            record.deactivate(prim);
        } else if !record.is_active {
            ACTIVE.lock().push(prim.addr())?;
            record.is_active = true;
        }
        Ok(())
    })
}
