//! Triangulating primitives under their criteria.

use std::collections::BTreeSet;
use std::ptr;

use super::active::ACTIVE;
use super::criteria::{self, Criteria};
use super::refinements::shared_criteria;
use super::table::lock_polygons;
use super::types::*;
use super::workspace::Workspace;
use crate::base::threads::Threads;
use crate::capi::support::boundary::{Outcome, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::threads::threads;
use crate::primitive::Primitive;
use crate::triangulate::{Method, Options};

/// The active primitives that a thread takes at a time.
const BATCH: usize = 128;

/// Triangulates under the `attached` criteria, and the global ones where those are not set. A
/// `method` overrides both.
#[inline]
fn triangulate(
    primitive: &mut Primitive,
    attached: Option<Criteria>,
    method: Option<Method>,
    threads: Threads,
) -> Outcome<()> {
    Workspace::with(|workspace| {
        let mut options = Options { threads, ..*workspace.options.current() };
        if let Some(attached) = &attached {
            attached.apply(&mut options);
        }
        options.method = method.unwrap_or(options.method);
        Ok(workspace.triangulate(primitive, &options)?)
    })
}

fn triangulate_handle(prim: LtPrim, method: Option<Method>, threads: Threads) -> Outcome<()> {
    let record = &mut *lock_polygons(prim)?;
    let attached = record.refinement.as_ref().map(|criteria| *criteria.lock());
    triangulate(&mut record.primitive, attached, method, threads)?;
    record.kind = LI_PRIM_TYPE_MESH;
    Ok(())
}

/// Replaces the polygons of a polygon or mesh by triangles.
///
/// Each criterion comes from the attached refinement if it is set there, else from the global one,
/// else from its default. On failure the primitive is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn LiPrimitiveTriangulate(prim: LtPrim, method: LtTriangulate) -> LtStatus {
    status("LiPrimitiveTriangulate", || {
        with_default_float_mode(move || {
            triangulate_handle(prim, criteria::method(method)?, threads())
        })
    })
}

/// Triangulates with LI_TRIANGULATE_DEFAULT under each refinement of a list in turn.
///
/// Each takes the place of the attached refinement, and a NULL item means the global values. If any
/// level fails, the primitive is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiPrimitiveHierarchicalTriangulate(
    prim: LtPrim,
    refinements: LtGref,
) -> LtStatus {
    status("LiPrimitiveHierarchicalTriangulate", || {
        let (mut levels, mut seen, mut next) = (Vec::new(), BTreeSet::new(), refinements);
        // SAFETY: the caller passes a list whose links are NULL or point to nodes.
        while let Some(node) = unsafe { next.as_ref() } {
            if !seen.insert(next) {
                return Err("the list of refinements is a cycle".into());
            }
            levels.push(shared_criteria(node.item.cast())?.map(|criteria| *criteria.lock()));
            next = node.next;
        }
        let record = &mut *lock_polygons(prim)?;
        if !levels.is_empty() {
            let mut draft = record.primitive.try_clone()?;
            with_default_float_mode(|| {
                levels
                    .into_iter()
                    .try_for_each(|criteria| triangulate(&mut draft, criteria, None, threads()))
            })?;
            (record.primitive, record.kind) = (draft, LI_PRIM_TYPE_MESH);
        }
        Ok(())
    })
}

/// With LI_EXECUTE_TRIANGULATE, triangulates each active primitive with LI_TRIANGULATE_DEFAULT.
///
/// Goes on past a primitive that fails, and then returns LI_STATUS_ERROR for the first that did.
#[unsafe(no_mangle)]
pub extern "C" fn LiExecute(what: LtEnum) -> LtStatus {
    status("LiExecute", || {
        if what != LI_EXECUTE_TRIANGULATE {
            return Err(format!("{what} is not LI_EXECUTE_TRIANGULATE").into());
        }
        let active = ACTIVE.lock().to_vec()?;
        // A long list is shared among the threads; on a short one, each primitive may have them all.
        let sharing = threads().for_work(active.len(), 4 * BATCH);
        let each = if sharing == Threads::ONE { threads() } else { Threads::ONE };
        let run_batch = |(batch, handles): (usize, &[usize])| {
            let mut outcome: Outcome<()> = Ok(());
            for (&handle, rank) in handles.iter().zip(batch * BATCH..) {
                let result = triangulate_handle(ptr::without_provenance_mut(handle), None, each);
                if let (Ok(()), Err(failure)) = (&outcome, result) {
                    outcome = Err(format!("active primitive {rank}: {}", failure.message()).into());
                }
            }
            outcome
        };
        with_default_float_mode(|| sharing.map(active.chunks(BATCH).enumerate(), run_batch))
            .into_iter()
            .collect()
    })
}
