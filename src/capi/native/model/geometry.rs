//! Making geometries, and reading them back.

use std::ptr;

use super::handles::{borrowed, creating, trireme_model_geometry};
use crate::capi::support::boundary::{Outcome, status};
use crate::capi::support::pointers;
use crate::capi::support::status::trireme_status;
use crate::model::{Arrays, Geometry};

/// The arrays of a geometry. Any may be NULL if its count is 0.
#[repr(C)]
pub struct trireme_model_geometry_desc {
    /// How many vertices there are.
    pub vertex_count: u32,
    /// How many indices there are.
    pub index_count: u32,
    /// x, y and z for each vertex, all finite.
    pub positions: *const f32,
    /// x, y and z for each vertex, or NULL.
    pub normals: *const f32,
    /// u and v for each vertex, or NULL.
    pub texcoords: *const f32,
    /// Red, green, blue and alpha for each vertex, or NULL.
    pub colors: *const f32,
    /// Vertex numbers, counting from 0. They are checked when a part uses them.
    pub indices: *const u32,
}

/// The attribute `name`, which is empty if `start` is NULL.
///
/// # Safety
/// `start` is NULL or points to `WIDTH` floats for each of `count` vertices.
unsafe fn attribute<'a, const WIDTH: usize>(
    start: *const f32,
    count: usize,
    name: &str,
) -> Outcome<&'a [[f32; WIDTH]]> {
    // SAFETY: the caller's promise.
    unsafe { pointers::slice(start.cast(), if start.is_null() { 0 } else { count }, name) }
}

/// The start of `array`, or NULL if it is empty.
pub fn start_or_null<T>(array: &[T]) -> *const T {
    if array.is_empty() { ptr::null() } else { array.as_ptr() }
}

/// Makes a geometry from a copy of the arrays in `desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_geometry_create(
    desc: *const trireme_model_geometry_desc,
) -> *mut trireme_model_geometry {
    creating("trireme_model_geometry_create", || {
        // SAFETY: the caller's arrays are as long as its counts say.
        let arrays = unsafe {
            let desc = pointers::reference(desc, "desc")?;
            let count = desc.vertex_count as usize;
            Arrays {
                positions: pointers::slice(desc.positions.cast(), count, "positions")?,
                normals: attribute(desc.normals, count, "normals")?,
                texcoords: attribute(desc.texcoords, count, "texcoords")?,
                colors: attribute(desc.colors, count, "colors")?,
                indices: pointers::slice(desc.indices, desc.index_count as usize, "indices")?,
            }
        };
        Ok(Geometry::new(&arrays)?)
    })
}

/// Reads a geometry back. Arrays that are absent or empty are NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_geometry_get(
    geometry: *const trireme_model_geometry,
    out: *mut trireme_model_geometry_desc,
) -> trireme_status {
    status("trireme_model_geometry_get", || {
        // SAFETY: the caller passes a live handle and a place for the result, or NULLs.
        let (geometry, out) =
            unsafe { (borrowed::<Geometry>(geometry)?, pointers::reference_mut(out, "out")?) };
        let arrays = geometry.arrays();
        *out = trireme_model_geometry_desc {
            vertex_count: arrays.positions.len() as u32,
            index_count: arrays.indices.len() as u32,
            positions: start_or_null(arrays.positions).cast(),
            normals: start_or_null(arrays.normals).cast(),
            texcoords: start_or_null(arrays.texcoords).cast(),
            colors: start_or_null(arrays.colors).cast(),
            indices: start_or_null(arrays.indices),
        };
        Ok(())
    })
}
