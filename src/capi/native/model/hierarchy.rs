//! Building a hierarchy, and reading it back.

use std::ffi::{CStr, c_char};
use std::ptr;

use glam::{DAffine3, DMat4};

use super::constants::{
    TRIREME_BATCH_LINE_STRIP, TRIREME_BATCH_LINES, TRIREME_BATCH_POINTS,
    TRIREME_BATCH_TRIANGLE_STRIP, TRIREME_BATCH_TRIANGLES,
};
use super::handles::{
    Handle, borrowed, creating, named, retained, trireme_model, trireme_model_geometry,
    trireme_model_material,
};
use crate::capi::support::boundary::{Outcome, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers;
use crate::capi::support::status::trireme_status;
use crate::model::{Batch, Model, ModelFlags, Part, PartFlags, Primitive};

/// A run of a geometry's vertices or indices.
#[repr(C)]
pub struct trireme_model_batch {
    /// A TRIREME_BATCH_ value.
    pub r#type: u32,
    /// 1 if `first` and `count` are in indices, 0 if they are in vertices.
    pub indexed: u32,
    /// Added to each index. 0 unless `indexed`.
    pub zero: u32,
    /// The first vertex or index of the run.
    pub first: u32,
    /// How many vertices or indices the run has.
    pub count: u32,
}

/// One draw.
#[repr(C)]
pub struct trireme_model_part {
    /// The arrays that `batch` reads. With NULL, nothing is drawn.
    pub geometry: *const trireme_model_geometry,
    /// How it looks. NULL stores the default material.
    pub material: *const trireme_model_material,
    /// What is drawn.
    pub batch: trireme_model_batch,
    /// TRIREME_PART_ bits. Others are the caller's: they are kept and compared.
    pub flags: u32,
    /// A depth offset, clamped to -500..500.
    pub layer: i32,
}

/// What trireme_model_get reads from a model.
#[repr(C)]
pub struct trireme_model_info {
    /// Its name, or NULL if it has none.
    pub name: *const c_char,
    /// TRIREME_MODEL_ bits, and any of the caller's own.
    pub flags: u32,
    /// How many metres its unit of length is.
    pub unit: f64,
    /// How many parts it has.
    pub part_count: usize,
    /// How many edges lead from it to children.
    pub child_count: usize,
}

fn batch(given: &trireme_model_batch) -> Outcome<Batch> {
    let primitive = match given.r#type {
        TRIREME_BATCH_POINTS => Primitive::Points,
        TRIREME_BATCH_LINES => Primitive::Lines,
        TRIREME_BATCH_LINE_STRIP => Primitive::LineStrip,
        TRIREME_BATCH_TRIANGLES => Primitive::Triangles,
        TRIREME_BATCH_TRIANGLE_STRIP => Primitive::TriangleStrip,
        unknown => return Err(format_args!("the batch type {unknown} is unknown").into()),
    };
    let zero = match (given.indexed, given.zero) {
        (0, 0) => None,
        (0, zero) => {
            return Err(format_args!("the batch has a zero of {zero} but is not indexed").into());
        }
        (1, zero) => Some(zero),
        (indexed, _) => {
            return Err(format_args!("the batch's indexed is {indexed}, not 0 or 1").into());
        }
    };
    Ok(Batch { primitive, zero, first: given.first, count: given.count })
}

fn item<'a, T>(items: &'a [T], index: usize, noun: &str) -> Outcome<&'a T> {
    let count = items.len();
    items
        .get(index)
        .ok_or_else(|| format_args!("index {index} is out of range: {count} {noun}").into())
}

/// Makes a model with no parts or children. A `name` that is NULL or empty is none. `flags` are
/// TRIREME_MODEL_ bits and any of the caller's own. `unit` is metres per unit, and must be positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_create(
    name: *const c_char,
    flags: u32,
    unit: f64,
) -> *mut trireme_model {
    creating("trireme_model_create", || {
        // SAFETY: the caller passes a string, or NULL.
        let name = if name.is_null() { c"" } else { unsafe { CStr::from_ptr(name) } };
        Ok(Model::new(name.to_bytes(), ModelFlags::from_bits_retain(flags), unit)?)
    })
}

/// Appends a part. Its batch must be whole primitives within the geometry's arrays, unless the part
/// is empty: it has a count of 0, no geometry, no vertices, or an indexed batch and no indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_add_part(
    model: *mut trireme_model,
    part: *const trireme_model_part,
) -> trireme_status {
    // SAFETY: the caller passes a part, and live handles or NULLs.
    status("trireme_model_add_part", || unsafe {
        let (model, part) = (borrowed::<Model>(model)?, pointers::reference(part, "part")?);
        Ok(model.add_part(Part {
            geometry: retained(part.geometry, "the part's geometry")?,
            material: retained(part.material, "the part's material")?.unwrap_or_default(),
            batch: batch(&part.batch)?,
            flags: PartFlags::from_bits_retain(part.flags),
            layer: part.layer,
        })?)
    })
}

/// Appends an edge to `child`, unless it would close a cycle.
///
/// `transform` is 12 doubles, the three rows of [A | t], or NULL for the identity. A point p of the
/// child lies in `model` at A (p * child's unit / model's unit) + t.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_add_child(
    model: *mut trireme_model,
    child: *mut trireme_model,
    transform: *const f64,
) -> trireme_status {
    status("trireme_model_add_child", || {
        // SAFETY: the caller passes live handles and 12 doubles, or NULLs.
        let (model, child, rows) = unsafe {
            let rows = transform.cast::<[[f64; 4]; 3]>().as_ref();
            (borrowed::<Model>(model)?, named::<Model>(child, "child")?, rows)
        };
        let transform = rows.map_or(DAffine3::IDENTITY, |[x, y, z]| {
            DAffine3::from_cols_array_2d(&std::array::from_fn(|at| [x[at], y[at], z[at]]))
        });
        Ok(with_default_float_mode(|| model.add_child(&child, transform))?)
    })
}

/// Reads a model's name, flags, unit and counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_get(
    model: *const trireme_model,
    out: *mut trireme_model_info,
) -> trireme_status {
    status("trireme_model_get", || {
        // SAFETY: the caller passes a live handle and a place for the result, or NULLs.
        let (model, out) =
            unsafe { (borrowed::<Model>(model)?, pointers::reference_mut(out, "out")?) };
        let contents = model.read();
        *out = trireme_model_info {
            name: contents.name_with_nul().map_or(ptr::null(), |name| name.as_ptr().cast()),
            flags: model.flags().bits(),
            unit: model.unit(),
            part_count: contents.parts().len(),
            child_count: contents.children().len(),
        };
        Ok(())
    })
}

/// Reads part `index` of a model, counting from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_part_at(
    model: *const trireme_model,
    index: usize,
    out: *mut trireme_model_part,
) -> trireme_status {
    status("trireme_model_part_at", || {
        // SAFETY: the caller passes a live handle and a place for the result, or NULLs.
        let (model, out) =
            unsafe { (borrowed::<Model>(model)?, pointers::reference_mut(out, "out")?) };
        let contents = model.read();
        let part = item(contents.parts(), index, "parts")?;
        *out = trireme_model_part {
            geometry: part.geometry.as_ref().map_or(ptr::null(), Handle::lend),
            material: part.material.lend(),
            batch: trireme_model_batch {
                r#type: part.batch.primitive as u32,
                indexed: part.batch.zero.is_some().into(),
                zero: part.batch.zero.unwrap_or(0),
                first: part.batch.first,
                count: part.batch.count,
            },
            flags: part.flags.bits(),
            layer: part.layer,
        };
        Ok(())
    })
}

/// Reads edge `index` of a model, counting from 0: its child, and 12 doubles of `transform` unless
/// that is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_child_at(
    model: *const trireme_model,
    index: usize,
    child: *mut *mut trireme_model,
    transform: *mut f64,
) -> trireme_status {
    status("trireme_model_child_at", || {
        // SAFETY: the caller passes a live handle and places for the results, or NULLs.
        let (model, child, rows) = unsafe {
            let rows = transform.cast::<[[f64; 4]; 3]>().as_mut();
            (borrowed::<Model>(model)?, pointers::reference_mut(child, "child")?, rows)
        };
        let contents = model.read();
        let edge = item(contents.children(), index, "children")?;
        *child = edge.child.lend().cast_mut();
        if let Some(rows) = rows {
            *rows = std::array::from_fn(|at| DMat4::from(edge.transform).row(at).to_array());
        }
        Ok(())
    })
}
