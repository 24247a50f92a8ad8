//! The COMMON blocks, which NCAR's drawing routines use too.
//!
//! Those routines change them without calling us, so they are read on every call. As in TDPACK, a
//! program must not change them on one thread while another is in a routine that reads them.
//!
//! In the ELF archive the blocks are weak symbols, so that they yield to NCAR's own definitions
//! (`packaging/archive.sh`).

use std::ffi::c_int;

use glam::{Vec3, vec3};

use crate::depth::camera::{Camera, Parallelogram, Pose, Rectangle, ViewPlane};

/// `/TDCOM1/`: the view, and the parameters that shape it.
#[repr(C)]
pub struct ViewBlock {
    /// The parameter HND.
    pub left_handed: c_int,
    /// The parameter STE.
    pub plane_per_eye: c_int,
    /// TDINIT's arguments.
    pub pose: Pose,
    /// What TDINIT computed from them.
    pub camera: Camera,
    /// The parameter SET.
    pub calls_set: c_int,
    /// The parameter FOV, in degrees.
    pub field_of_view: f32,
    /// The parameters VPL, VPR, VPB and VPT.
    pub viewport: Rectangle,
    /// The part of the image plane that fills the viewport.
    pub window: Rectangle,
}

const _: () = assert!(size_of::<ViewBlock>() == 160);

/// `/TDCOM6/`: the light, which only NCAR's routines use.
#[repr(C)]
pub struct LightBlock {
    /// The parameter SHD.
    pub model: c_int,
    /// The parameters LSU, LSV and LSW.
    pub position: [f32; 3],
}

/// NCAR's defaults. Its `right` is the negative of what TDINIT computes from this pose.
pub const DEFAULT_VIEW: ViewBlock = {
    const fn plane(normal: Vec3, at_eye: f32) -> ViewPlane {
        ViewPlane { normal, at_origin: 0.0, at_eye }
    }
    let (eye, above, reach) = (vec3(3.0, 5.0, 9.0), vec3(0.0, 0.0, 10.0), 1.890896);
    ViewBlock {
        left_handed: 0,
        plane_per_eye: 0,
        pose: Pose { midpoint: eye, target: Vec3::ZERO, above, eye_offset: 0.0 },
        camera: Camera {
            eye,
            sight: plane(vec3(-0.2797514, -0.4662524, -0.8392543), -10.72381),
            right: plane(vec3(0.8574929, -0.5144957, 0.0), 0.0),
            up: plane(vec3(-0.4317928, -0.7196546, 0.543739), 0.0),
        },
        calls_set: 1,
        field_of_view: 20.0,
        viewport: Rectangle { left: 0.05, right: 0.95, bottom: 0.05, top: 0.95 },
        window: Rectangle { left: -reach, right: reach, bottom: -reach, top: reach },
    }
};

/// The parameters CS1 and CS2.
const DEFAULT_LABEL_SIZES: [f32; 2] = [1.0; 2];

/// Exports a block, at a multiple of 32 bytes as gfortran's code expects. The section has that
/// alignment and the type does not, since another compiler's definition may take this one's place.
macro_rules! block {
    ($name:ident: $type:ty = $default:expr) => {
        #[unsafe(no_mangle)]
        #[cfg_attr(elf, unsafe(link_section = concat!(".data.", stringify!($name))))]
        pub static mut $name: $type = $default;

        #[cfg(elf)]
        std::arch::global_asm!(
            concat!(".pushsection .data.", stringify!($name), ", \"aw\""),
            ".balign 32",
            ".popsection",
        );
    };
}

block!(tdcom1_: ViewBlock = DEFAULT_VIEW);
block!(tdcom2_: Parallelogram =
    Parallelogram { corner: Vec3::ZERO, s_edge: Vec3::ZERO, t_edge: Vec3::ZERO });
block!(tdcom4_: [f32; 2] = DEFAULT_LABEL_SIZES);
block!(tdcom6_: LightBlock = LightBlock { model: 0, position: [0.0; 3] });

/// Runs before the program's own constructors. If a Fortran file declares a block and nothing gives
/// it values, the linker may prefer that file's zeros to our definition.
#[cfg(elf)]
#[used]
#[unsafe(link_section = ".init_array.00101")]
static FILL_BLANK_BLOCKS: extern "C" fn() = {
    extern "C" fn fill_blank_blocks() {
        // SAFETY: nothing is using the blocks yet, and they are made of 32-bit words.
        unsafe {
            if (&raw const tdcom1_).cast::<[u32; 40]>().read() == [0; 40] {
                tdcom1_ = DEFAULT_VIEW;
            }
            if (&raw const tdcom4_).cast::<[u32; 2]>().read() == [0; 2] {
                tdcom4_ = DEFAULT_LABEL_SIZES;
            }
        }
    }
    fill_blank_blocks
};

/// The current view: `eye` is E, and `sight.normal` is the line of sight.
#[inline]
pub fn camera() -> Camera {
    // SAFETY: any bits are a camera, and no other thread is changing the block.
    unsafe { tdcom1_.camera }
}
