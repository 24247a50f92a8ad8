//! A world as a LightWorks primitive. It names a vendor's type, so `li/li.h` declares it.

use std::ptr::null_mut;

use super::mesh::{ask, trireme_world};
use crate::base::memory;
use crate::capi::lightworks::primitives::create;
use crate::capi::lightworks::types::{LI_PRIM_TYPE_MESH, LtPrim};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::threads::threads;
use crate::primitive::Attribute;
use crate::triangulate::Polygons;

/// Makes a closed LI_PRIM_TYPE_MESH of `world` on the unit sphere, with normals, or returns NULL.
///
/// Vertices and triangles keep their indices. Corners are welded, and run counter-clockwise from
/// outside. North is +z and longitude 0 is +x. The primitive does not depend on the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_to_prim(world: *const trireme_world) -> LtPrim {
    let convert = |world: &crate::world::World| {
        with_default_float_mode(|| {
            let (positions, faces) = (world.positions()?, world.outward_faces()?);
            let positions: &[[f64; 3]] = bytemuck::cast_slice(&positions);
            let sizes = memory::filled(3, faces.len())?;
            let polygons = Polygons::new(Some(faces.as_flattened()), &sizes, None)?;
            create(LI_PRIM_TYPE_MESH, |primitive| {
                primitive.assign(positions.into(), polygons, threads())?;
                let normals = positions.as_flattened().iter().copied();
                Ok(primitive.set_attribute(Attribute::Normal, normals)?)
            })
        })
    };
    // SAFETY: the header asks for a live world.
    unsafe { ask("trireme_world_to_prim", world, null_mut(), convert) }
}
