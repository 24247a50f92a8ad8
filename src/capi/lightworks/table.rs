//! The table of primitives behind `LtPrim` handles.

use super::criteria::SharedCriteria;
use super::types::*;
use crate::capi::support::boundary::Outcome;
use crate::capi::support::handle_table::{HandleTable, Locked};
use crate::primitive::Primitive;

/// A primitive, with what only LightWorks knows of it.
#[derive(Default)]
pub(crate) struct PrimitiveRecord {
    pub primitive: Primitive,
    /// An `LI_PRIM_TYPE_` value.
    pub(super) kind: LtEnum,
    /// The criteria of the attached refinement.
    pub(super) refinement: Option<SharedCriteria>,
    /// Whether it is on the active list.
    pub(super) is_active: bool,
}

pub(super) static PRIMITIVES: HandleTable<PrimitiveRecord> = HandleTable::new("primitive", 0xa);

/// Locks `prim`, which must be a polygon or a mesh.
#[inline]
pub(crate) fn lock_polygons(prim: LtPrim) -> Outcome<Locked<PrimitiveRecord>> {
    let record = PRIMITIVES.lock(prim)?;
    if record.kind == LI_PRIM_TYPE_SURFACE {
        Err("the primitive is not a polygon or mesh".into())
    } else {
        Ok(record)
    }
}
