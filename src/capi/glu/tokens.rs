//! The types and numbers of `GL/glu.h` that the tessellator uses.

use std::ffi::c_uint;

use crate::triangulate::FillRule;

pub type GLenum = c_uint;
pub type GLboolean = u8;

pub const GL_LINE_LOOP: GLenum = 2;
pub const GL_TRIANGLES: GLenum = 4;

/// The first of twelve callbacks: six plain ones, then their twins that take the polygon's data.
pub const GLU_TESS_BEGIN: GLenum = 100_100;
/// A private callback of libGLU's, which it accepts.
pub const GLU_TESS_MESH: GLenum = 100_112;

pub const GLU_TESS_WINDING_RULE: GLenum = 100_140;
pub const GLU_TESS_BOUNDARY_ONLY: GLenum = 100_141;
pub const GLU_TESS_TOLERANCE: GLenum = 100_142;

/// The value of each `GLU_TESS_WINDING_` token, and its meaning.
pub const WINDING_RULES: [(f64, FillRule); 5] = [
    (100_130.0, FillRule::EvenOdd),
    (100_131.0, FillRule::NonZero),
    (100_132.0, FillRule::Positive),
    (100_133.0, FillRule::Negative),
    (100_134.0, FillRule::AtLeastTwo),
];

pub const GLU_TESS_MISSING_BEGIN_POLYGON: GLenum = 100_151;
pub const GLU_TESS_MISSING_BEGIN_CONTOUR: GLenum = 100_152;
pub const GLU_TESS_MISSING_END_POLYGON: GLenum = 100_153;
pub const GLU_TESS_MISSING_END_CONTOUR: GLenum = 100_154;
pub const GLU_TESS_COORD_TOO_LARGE: GLenum = 100_155;
pub const GLU_TESS_NEED_COMBINE_CALLBACK: GLenum = 100_156;
pub const GLU_INVALID_ENUM: GLenum = 100_900;
pub const GLU_INVALID_VALUE: GLenum = 100_901;
pub const GLU_OUT_OF_MEMORY: GLenum = 100_902;

pub const GLU_TESS_MAX_COORD: f64 = 1e150;
