//! Meshing refinements: sets of criteria, attached to primitives or global.

use std::ptr;

use super::handle::Table;
use super::primitives::lock_polygons;
use super::registry::{SharedCriteria, need_a_little_room, note_change};
use super::types::*;
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers;

pub(super) static REFINEMENTS: Table<Option<SharedCriteria>, 0xb> = Table::new("refinement");

fn criteria(refinement: LtMeshingRefinement) -> Outcome<SharedCriteria> {
    Ok(REFINEMENTS.lock(refinement)?.clone().unwrap_or_default())
}

/// The values of `refinement`, unless it is NULL.
pub(super) fn shared_criteria(refinement: LtMeshingRefinement) -> Outcome<Option<SharedCriteria>> {
    (!refinement.is_null()).then(|| criteria(refinement)).transpose()
}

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
    REFINEMENTS.give_back([REFINEMENTS.lock(refinement)?.retire()]);
    Ok(())
}

/// Makes a refinement with nothing set, or returns NULL.
#[unsafe(no_mangle)]
pub extern "C" fn LiMeshingRefinementCreate() -> LtMeshingRefinement {
    boundary("LiMeshingRefinementCreate", ptr::null_mut(), || {
        need_a_little_room()?;
        let mut vacancy = REFINEMENTS.take_vacancies(0, &mut Vec::new())?;
        *vacancy.value() = Some(SharedCriteria::default());
        Ok(REFINEMENTS.occupy(vacancy))
    })
}

/// Ends the handle. The values stay in force where they are attached or global.
#[unsafe(no_mangle)]
pub extern "C" fn LiMeshingRefinementDestroy(refinement: LtMeshingRefinement) -> LtStatus {
    status("LiMeshingRefinementDestroy", || destroy(refinement))
}

/// Checks `value` and copies it into the refinement.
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

/// Leaves the criterion to the global refinement, or to its default.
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
