//! Textures and materials.

use std::ffi::c_void;
use std::ptr;

use super::constants::TRIREME_SLOT_COUNT;
use super::geometry::start_or_null;
use super::handles::{
    Handle, borrowed, creating, retained, trireme_model_material, trireme_model_texture,
};
use crate::capi::support::boundary::status;
use crate::capi::support::pointers;
use crate::capi::support::status::trireme_status;
use crate::model::{Material, MaterialSlot, Properties, Texture};

/// One property of a material.
#[repr(C)]
pub struct trireme_model_slot {
    /// Red, green, blue and alpha, or a scalar in value[0].
    pub value: [f32; 4],
    /// The image that varies it over a surface, or NULL.
    pub map: *const trireme_model_texture,
    /// The channel of `map` that a scalar reads: 0 to 3, red to alpha.
    pub channel: u32,
    /// The caller's sampler bits.
    pub flags: u32,
}

/// What a material is made from. All values are finite.
#[repr(C)]
pub struct trireme_model_material_desc {
    /// Indexed by the TRIREME_SLOT_ values.
    pub slots: [trireme_model_slot; TRIREME_SLOT_COUNT],
    /// How wide lines are drawn.
    pub line_thickness: f32,
    /// The index of refraction.
    pub refraction: f32,
}

fn describe(properties: &Properties) -> trireme_model_material_desc {
    let describe_slot = |slot: &MaterialSlot| trireme_model_slot {
        value: slot.value,
        map: slot.map.as_ref().map_or(ptr::null(), Handle::lend),
        channel: slot.channel,
        flags: slot.flags,
    };
    trireme_model_material_desc {
        slots: properties.slots.each_ref().map(describe_slot),
        line_thickness: properties.line_thickness,
        refraction: properties.refraction,
    }
}

/// Makes a texture from a copy of any bytes that identify an image: its file's contents, or its path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_texture_create(
    bytes: *const c_void,
    size: usize,
) -> *mut trireme_model_texture {
    creating("trireme_model_texture_create", || {
        // SAFETY: the caller passes `size` bytes.
        Ok(Texture::new(unsafe { pointers::slice(bytes.cast(), size, "bytes") }?)?)
    })
}

/// Reads a texture back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_texture_get(
    texture: *const trireme_model_texture,
    bytes: *mut *const c_void,
    size: *mut usize,
) -> trireme_status {
    // SAFETY: the caller passes a live handle and places for the results, or NULLs.
    status("trireme_model_texture_get", || unsafe {
        let texture = borrowed::<Texture>(texture)?;
        let bytes = pointers::reference_mut(bytes, "bytes")?;
        *pointers::reference_mut(size, "size")? = texture.bytes().len();
        *bytes = start_or_null(texture.bytes()).cast();
        Ok(())
    })
}

/// Fills `out` with the default material: base colour (1, 1, 1, 1), emissive (0, 0, 0, 1),
/// reflectivity (.04, .04, .04, 1), metalness -1, refraction 1.5; normal, occlusion, roughness,
/// specularity and line thickness 1; all else 0, and no maps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_material_defaults(
    out: *mut trireme_model_material_desc,
) -> trireme_status {
    status("trireme_model_material_defaults", || {
        // SAFETY: the caller passes a place for the result, or NULL.
        *unsafe { pointers::reference_mut(out, "out") }? = describe(&Properties::default());
        Ok(())
    })
}

/// Makes a material from a copy of `desc`, and retains its maps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_material_create(
    desc: *const trireme_model_material_desc,
) -> *mut trireme_model_material {
    creating("trireme_model_material_create", || {
        // SAFETY: the caller passes a description, or NULL.
        let desc = unsafe { pointers::reference(desc, "desc") }?;
        let mut slots: [MaterialSlot; TRIREME_SLOT_COUNT] = Default::default();
        for (slot, given) in slots.iter_mut().zip(&desc.slots) {
            // SAFETY: a map is NULL or a live handle.
            let map = unsafe { retained(given.map, "a map") }?;
            *slot = MaterialSlot {
                value: given.value,
                map,
                channel: given.channel,
                flags: given.flags,
            };
        }
        let (line_thickness, refraction) = (desc.line_thickness, desc.refraction);
        Ok(Material::new(Properties { slots, line_thickness, refraction })?)
    })
}

/// Reads a material back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_model_material_get(
    material: *const trireme_model_material,
    out: *mut trireme_model_material_desc,
) -> trireme_status {
    // SAFETY: the caller passes a live handle and a place for the result, or NULLs.
    status("trireme_model_material_get", || unsafe {
        let material = borrowed::<Material>(material)?;
        *pointers::reference_mut(out, "out")? = describe(material.properties());
        Ok(())
    })
}
