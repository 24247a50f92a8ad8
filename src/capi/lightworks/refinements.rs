//! Meshing refinements: sets of criteria, attached to primitives or global.

use std::ptr;

use super::criteria::SharedCriteria;
use super::registry::{ensure_small_allocation, note_change};
use super::table::lock_polygons;
use super::types::*;
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::handle_table::HandleTable;
use crate::capi::support::pointers;

/// Only a vacant slot holds `None`.
pub(super) static REFINEMENTS: HandleTable<Option<SharedCriteria>> =
    HandleTable::new("refinement", 0xb);

fn criteria(refinement: LtMeshingRefinement) -> Outcome<SharedCriteria> {
    Ok(REFINEMENTS.lock(refinement)?.clone().unwrap_or_default())
}

/// The values of `refinement`, unless it is NULL.
pub(super) fn shared_criteria(refinement: LtMeshingRefinement) -> Outcome<Option<SharedCriteria>> {
    (!refinement.is_null()).then(|| criteria(refinement)).transpose()
}

/// Sets `criterion` to `value`, or unsets it.
fn change(
    refinement: LtMeshingRefinement,
    criterion: LtMeshingCriterion,
    value: Option<&LtData>,
) -> Outcome<()> {
    with_default_float_mode(|| criteria(refinement)?.lock().set(criterion, value))?;
    note_change();
    Ok(())
}

pub(super) fn destroy(refinement: LtMeshingRefinement) -> Outcome<()> {
    REFINEMENTS.give_back([REFINEMENTS.lock(refinement)?.vacate()]);
    Ok(())
}

/// Makes a refinement with nothing set, or returns NULL.
#[unsafe(no_mangle)]
pub extern "C" fn LiMeshingRefinementCreate() -> LtMeshingRefinement {
    boundary("LiMeshingRefinementCreate", ptr::null_mut(), || {
        let vacancy = REFINEMENTS.take_vacancy()?;
        REFINEMENTS.occupy(vacancy, |criteria| {
            ensure_small_allocation()?;
            *criteria = Some(SharedCriteria::default());
            Ok(())
        })
    })
}

/// Destroys the handle. Its criteria stay in force wherever it is attached or global.
#[unsafe(no_mangle)]
pub extern "C" fn LiMeshingRefinementDestroy(refinement: LtMeshingRefinement) -> LtStatus {
    status("LiMeshingRefinementDestroy", || destroy(refinement))
}

/// Sets an LI_MESH_CRIT_ criterion to a copy of `value`. Fails if its type or range is wrong.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiMeshingRefinementSetCriterion(
    refinement: LtMeshingRefinement,
    criterion: LtMeshingCriterion,
    value: *const LtData,
) -> LtStatus {
    status("LiMeshingRefinementSetCriterion", || {
        // SAFETY: the caller passes NULL or an LtData.
        change(refinement, criterion, Some(unsafe { pointers::reference(value, "value") }?))
    })
}

/// Unsets a criterion, so that it comes from the global refinement, or else from its default.
#[unsafe(no_mangle)]
pub extern "C" fn LiMeshingRefinementUnSetCriterion(
    refinement: LtMeshingRefinement,
    criterion: LtMeshingCriterion,
) -> LtStatus {
    status("LiMeshingRefinementUnSetCriterion", || change(refinement, criterion, None))
}

/// Reads a criterion into `value`. Fails if it is not set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiMeshingRefinementGetCriterion(
    refinement: LtMeshingRefinement,
    criterion: LtMeshingCriterion,
    value: *mut LtData,
) -> LtStatus {
    status("LiMeshingRefinementGetCriterion", || {
        let current =
            criteria(refinement)?.lock().get(criterion)?.ok_or("the criterion is not set")?;
        // SAFETY: the caller passes NULL or room for an LtData.
        unsafe { current.store(value) }
    })
}

/// Returns LI_STATE_SET, LI_STATE_NOT_SET or, for a bad refinement or criterion, LI_STATE_UNKNOWN.
#[unsafe(no_mangle)]
pub extern "C" fn LiMeshingRefinementCriterionState(
    refinement: LtMeshingRefinement,
    criterion: LtMeshingCriterion,
) -> LtEnum {
    boundary("LiMeshingRefinementCriterionState", LI_STATE_UNKNOWN, || {
        Ok(criteria(refinement)?.lock().get(criterion)?.map_or(LI_STATE_NOT_SET, |_| LI_STATE_SET))
    })
}

/// Attaches `refinement` to a polygon or mesh, so that later edits to it count too.
///
/// NULL returns the primitive to the global values.
#[unsafe(no_mangle)]
pub extern "C" fn LiPrimitiveSetMeshingRefinement(
    prim: LtPrim,
    refinement: LtMeshingRefinement,
) -> LtStatus {
    status("LiPrimitiveSetMeshingRefinement", || {
        let criteria = shared_criteria(refinement)?;
        lock_polygons(prim)?.refinement = criteria;
        Ok(())
    })
}
