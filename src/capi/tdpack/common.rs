//! The COMMON blocks, which `glue.c` defines and NCAR's drawing routines use too.
//!
//! Those routines change them behind our back, so they are read on every call. As in TDPACK, a
//! program must not change them on one thread while another is in a routine that reads them.

use std::ffi::c_int;

use crate::depth::camera::{Camera, Parallelogram, Pose, Rectangle};

/// `/TDCOM1/`.
#[repr(C)]
pub struct ViewBlock {
    pub left_handed: c_int,
    pub plane_per_eye: c_int,
    pub pose: Pose,
    pub camera: Camera,
    pub calls_set: c_int,
    pub field_of_view: f32,
    pub viewport: Rectangle,
    pub window: Rectangle,
}

const _: () = assert!(size_of::<ViewBlock>() == 160);

/// `/TDCOM6/`.
#[repr(C)]
pub struct LightBlock {
    pub model: c_int,
    pub position: [f32; 3],
}

unsafe extern "C" {
    pub static mut tdcom1_: ViewBlock;
    pub static mut tdcom2_: Parallelogram;
    /// The label size factors.
    pub static mut tdcom4_: [f32; 2];
    pub static mut tdcom6_: LightBlock;
}

/// The current view: `eye` is E, and `sight.normal` is the line of sight.
#[inline(always)]
pub fn camera() -> Camera {
    // SAFETY: any bits are a camera, and no other thread is changing the block.
    unsafe { tdcom1_.camera }
}
