//! Primitives made from a caller's arrays, which are copied.

use std::ptr;

use super::data::Numbers;
use super::primitives::create;
use super::table::lock_polygons;
use super::types::*;
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers;
use crate::capi::support::polygon_lists::{polygons, within_limit};
use crate::capi::support::threads::threads;
use crate::primitive::{Attribute, Primitive};
use crate::triangulate::{Points, Polygons};

/// The attribute that `prop` names; `None` for the positions.
#[inline]
pub(super) fn attribute(prop: LtProp) -> Outcome<Option<Attribute>> {
    match prop {
        LI_PROP_VERT_WORLD => Ok(None),
        LI_PROP_VERT_NORMAL => Ok(Some(Attribute::Normal)),
        LI_PROP_VERT_UV => Ok(Some(Attribute::Uv)),
        LI_PROP_VERT_COLOUR => Ok(Some(Attribute::Colour)),
        _ => Err(format!("{prop} is not an LI_PROP_ value").into()),
    }
}

/// The caller's positions.
///
/// # Safety
/// `numbers` is NULL or has three for each of `count` points, unchanged during `'a`.
#[inline]
unsafe fn points<'a>(numbers: Numbers, count: usize) -> Outcome<Points<'a>> {
    let (count, name) = (within_limit(count)?, "the array of positions");
    // SAFETY: the caller's promise.
    unsafe {
        Ok(match numbers {
            Numbers::Floats(start) => {
                pointers::slice::<[f32; 3]>(start.cast(), count, name)?.into()
            }
            Numbers::Doubles(start) => {
                pointers::slice::<[f64; 3]>(start.cast(), count, name)?.into()
            }
        })
    }
}

/// Copies the caller's values of `attribute` into `primitive`.
///
/// # Safety
/// `numbers` is NULL or has a value of `attribute` for each vertex of `primitive`.
unsafe fn set_attribute(
    primitive: &mut Primitive,
    attribute: Attribute,
    numbers: Numbers,
) -> Outcome<()> {
    let (count, name) =
        (attribute.width() * primitive.points().count(), "the array of an attribute");
    // SAFETY: the caller's promise.
    unsafe {
        Ok(match numbers {
            Numbers::Floats(start) => primitive.set_attribute(
                attribute,
                pointers::slice(start, count, name)?.iter().map(|&number| number.into()),
            ),
            Numbers::Doubles(start) => primitive
                .set_attribute(attribute, pointers::slice(start, count, name)?.iter().copied()),
        }?)
    }
}

/// Makes a primitive from LightWorks' lists of vertex properties. It needs the default float mode.
///
/// # Safety
/// `props` and `values` are NULL or have `nprops` items, and each value points to an array for
/// `vertex_count` vertices.
#[inline]
unsafe fn create_with_props(
    kind: LtEnum,
    polygons: Polygons,
    vertex_count: LtNat32,
    nprops: LtNat32,
    props: *const LtProp,
    values: *const LtData,
) -> Outcome<LtPrim> {
    if nprops > 4 {
        return Err(format!("nprops is {nprops}, but there are only 4 properties").into());
    }
    // SAFETY: the caller's promise.
    let (props, values) = unsafe {
        (
            pointers::slice(props, nprops as usize, "props")?,
            pointers::slice(values, nprops as usize, "values")?,
        )
    };
    let world = props
        .iter()
        .position(|&prop| prop == LI_PROP_VERT_WORLD)
        .ok_or("LI_PROP_VERT_WORLD is missing")?;
    // SAFETY: the caller's promise.
    let points = unsafe { points(values[world].as_numbers()?, vertex_count as usize) }?;
    create(kind, |primitive| {
        primitive.assign(points, polygons, threads())?;
        for (rank, (&prop, value)) in props.iter().zip(values).enumerate() {
            if props[..rank].contains(&prop) {
                return Err(format!("property {prop} is given twice").into());
            }
            if let Some(attribute) = attribute(prop)? {
                // SAFETY: the caller's promise.
                unsafe { set_attribute(primitive, attribute, value.as_numbers()?) }?;
            }
        }
        Ok(())
    })
}

/// Makes an LI_PRIM_TYPE_POLY of one loop, or returns NULL.
///
/// `values[i]` is a FloatPtr or DoublePtr to the per-vertex array of `props[i]`.
/// LI_PROP_VERT_WORLD is required. NaN and infinity are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiPrimitiveCreatePolygon(
    nverts: LtNat32,
    nprops: LtNat32,
    props: *const LtProp,
    values: *const LtData,
) -> LtPrim {
    boundary("LiPrimitiveCreatePolygon", ptr::null_mut(), || {
        with_default_float_mode(move || {
            let polygon = Polygons::new(None, std::slice::from_ref(&nverts), None)?;
            // SAFETY: the caller passes arrays of these lengths.
            unsafe { create_with_props(LI_PRIM_TYPE_POLY, polygon, nverts, nprops, props, values) }
        })
    })
}

/// Makes an LI_PRIM_TYPE_MESH, or returns NULL.
///
/// NULL `loops_per_polygon` means one loop each, and NULL `indices` means 0, 1, 2, ...
/// The properties are as for LiPrimitiveCreatePolygon.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiPrimitiveCreateMesh(
    polygon_count: LtNat32,
    loops_per_polygon: *const LtNat32,
    vertices_per_loop: *const LtNat32,
    indices: *const LtNat32,
    vertex_count: LtNat32,
    nprops: LtNat32,
    props: *const LtProp,
    values: *const LtData,
) -> LtPrim {
    boundary("LiPrimitiveCreateMesh", ptr::null_mut(), || {
        // SAFETY: the caller passes arrays of these lengths.
        with_default_float_mode(move || unsafe {
            let polygons =
                polygons(polygon_count as usize, loops_per_polygon, vertices_per_loop, indices)?;
            create_with_props(LI_PRIM_TYPE_MESH, polygons, vertex_count, nprops, props, values)
        })
    })
}

/// Makes an LI_PRIM_TYPE_MESH from three doubles a vertex, or returns NULL.
///
/// NULL `indices` means 0, 1, 2, ..., and NULL `loops_per_polygon` means one loop each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_prim_create(
    xyz: *const f64,
    vertex_count: usize,
    indices: *const u32,
    vertices_per_loop: *const u32,
    loops_per_polygon: *const u32,
    polygon_count: usize,
) -> LtPrim {
    boundary("trireme_prim_create", ptr::null_mut(), || {
        // SAFETY: the caller passes arrays of these lengths.
        let (points, polygons) = unsafe {
            (
                points(Numbers::Doubles(xyz), vertex_count)?,
                polygons(polygon_count, loops_per_polygon, vertices_per_loop, indices)?,
            )
        };
        // Doubles are copied and checked as bits, so the caller's floating-point mode can stay.
        create(LI_PRIM_TYPE_MESH, |primitive| Ok(primitive.assign(points, polygons, threads())?))
    })
}

/// Copies in normals, UVs or colours for all the vertices that a polygon or mesh now has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_prim_set_attribute(
    prim: LtPrim,
    prop: LtProp,
    per_vertex: *const f64,
) -> LtStatus {
    status("trireme_prim_set_attribute", || {
        let primitive = &mut lock_polygons(prim)?.primitive;
        let attribute = attribute(prop)?.ok_or("the positions cannot be replaced")?;
        // SAFETY: the caller passes a value for each vertex.
        with_default_float_mode(|| unsafe {
            set_attribute(primitive, attribute, Numbers::Doubles(per_vertex))
        })
    })
}

/// Sets the three coordinates of an LtPoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LiPointInitialise(
    point: *mut LtFloat,
    x: LtFloat,
    y: LtFloat,
    z: LtFloat,
) {
    boundary("LiPointInitialise", (), || {
        // SAFETY: the caller passes NULL or an LtPoint.
        *unsafe { pointers::reference_mut(point.cast::<[f32; 3]>(), "point") }? = [x, y, z];
        Ok(())
    });
}

/// What LiPointInitialise calls for an LtDoublePoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_double_point_initialise(
    point: *mut LtDouble,
    x: LtDouble,
    y: LtDouble,
    z: LtDouble,
) {
    boundary("LiPointInitialise", (), || {
        // SAFETY: the caller passes NULL or an LtDoublePoint.
        *unsafe { pointers::reference_mut(point.cast::<[f64; 3]>(), "point") }? = [x, y, z];
        Ok(())
    });
}
