//! Primitives behind their handles: their life, and the calls that change one without meshing it.

use std::ptr;

use parking_lot::MutexGuard;

use super::handle::{Slot, Table};
use super::registry::{REGISTRY, SharedCriteria, need_a_little_room};
use super::types::*;
use super::workspace::Workspace;
use crate::capi::boundary::{Outcome, boundary, computing, status};
use crate::triangulate::Primitive;

/// A primitive, with what only LightWorks knows of it.
#[derive(Default)]
pub(crate) struct Record {
    pub primitive: Primitive,
    pub(super) kind: LtEnum,
    pub(super) refinement: Option<SharedCriteria>,
    /// Its key in the active list.
    activation: Option<u64>,
}

pub(super) static PRIMITIVES: Table<Record> = Table::new(0xa, "primitive");

/// Locks `prim`, which must be a polygon or a mesh.
#[inline(always)]
pub(crate) fn lock_polygons(prim: LtPrim) -> Outcome<MutexGuard<'static, Slot<Record>>> {
    let slot = PRIMITIVES.lock(prim)?;
    if slot.value.kind == LI_PRIM_TYPE_SURFACE {
        Err("the primitive is not a polygon or mesh".into())
    } else {
        Ok(slot)
    }
}

/// Makes a primitive of type `kind`, which `fill` is given empty. Call it inside `computing`.
#[inline(always)]
pub(crate) fn create(
    kind: LtEnum,
    fill: impl Fn(&mut Primitive) -> Outcome<()>,
) -> Outcome<LtPrim> {
    let index = Workspace::with(Workspace::take_slot)?;
    let created = PRIMITIVES.occupy(index, |record| {
        record.kind = kind;
        fill(&mut record.primitive)
    });
    created.inspect_err(|_| PRIMITIVES.give_back(index))
}

impl Record {
    #[inline]
    fn deactivate(&mut self) {
        if let Some(key) = self.activation.take() {
            REGISTRY.lock().active.remove(&key);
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
    status("LiPrimitiveDestroy", || {
        let mut slot = PRIMITIVES.lock(prim)?;
        slot.value.deactivate();
        slot.value.refinement = None;
        slot.value.primitive.clear();
        let (index, capacity) = (slot.retire(), slot.value.primitive.capacity());
        drop(slot);
        Workspace::with(|workspace| workspace.return_slot(index, capacity));
        Ok(())
    })
}

/// Reverses the winding of every polygon of a polygon or mesh, and negates its normals.
#[unsafe(no_mangle)]
pub extern "C" fn LiPrimitiveReverse(prim: LtPrim) -> LtStatus {
    status("LiPrimitiveReverse", || {
        computing(|| Ok(lock_polygons(prim)?.value.primitive.reverse()?))
    })
}

/// Appends a primitive to the list that LiExecute works on, unless it is there, or removes it.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_prim_set_active(prim: LtPrim, active: LtBoolean) -> LtStatus {
    status("trireme_prim_set_active", || {
        let record = &mut PRIMITIVES.lock(prim)?.value;
        if active == 0 {
            record.deactivate();
        } else if record.activation.is_none() {
            need_a_little_room()?;
            let registry = &mut *REGISTRY.lock();
            registry.activations += 1;
            registry.active.insert(registry.activations, prim.addr());
            record.activation = Some(registry.activations);
        }
        Ok(())
    })
}
