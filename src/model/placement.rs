//! Moving vertices to where an instance draws them.

use glam::{DAffine3, DMat3, DVec3};

/// An instance's transform, ready for vertices.
pub(super) struct Placement {
    transform: DAffine3,
    /// A positive multiple of the inverse transpose, or of the cofactors if there is no inverse.
    for_normals: DMat3,
    /// Whether it turns a right hand into a left.
    pub is_mirrored: bool,
}

impl Placement {
    #[inline(always)]
    pub fn new(transform: DAffine3) -> Self {
        // Scaled to about 1, so that the products of a very large or small matrix stay in range.
        let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
        let largest = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        // A power of two rounds nothing, so a singular matrix of small integers stays singular.
        let exponent = f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits());
        let shrink = exponent.max(f64::MIN_POSITIVE).recip();
        let (x, y, z) = (x_axis * shrink, y_axis * shrink, z_axis * shrink);
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let is_mirrored = x.dot(cofactors.x_axis) < 0.0;
        Self {
            transform,
            for_normals: cofactors * if is_mirrored { -1.0 } else { 1.0 },
            is_mirrored,
        }
    }

    #[inline(always)]
    pub fn position(&self, position: [f32; 3]) -> [f32; 3] {
        self.transform.transform_point3(widen(position)).as_vec3().to_array()
    }

    /// The normal with length 1, or zero if it has no direction.
    #[inline(always)]
    pub fn normal(&self, normal: [f32; 3]) -> [f32; 3] {
        let turned = self.for_normals * widen(normal);
        let factor = turned.length().recip();
        let has_direction = factor > 0.0 && factor < f64::INFINITY;
        let unit = |value: f64| if has_direction { (value * factor) as f32 } else { 0.0 };
        [unit(turned.x), unit(turned.y), unit(turned.z)]
    }
}

#[inline(always)]
fn widen([x, y, z]: [f32; 3]) -> DVec3 {
    DVec3::new(x.into(), y.into(), z.into())
}
