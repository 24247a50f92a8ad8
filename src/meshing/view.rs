//! Between the caller's points and the flat coordinates, called sites, in which the mesh is made.
//!
//! Sites are scaled by a power of two, so that no product in a predicate overflows or underflows. In
//! a view along an axis, nothing is rounded either way.

use glam::{DVec2, DVec3};

use super::error::Error;
use crate::base::memory;
use crate::triangulate::Points;

/// The largest coordinate of a site is scaled to between this and its double.
const TOP_EXPONENT: i32 = 60;

/// Smaller scaled coordinates become zero, since a product of four could underflow.
const SMALLEST: f64 = 1e-60;

/// Maps points to 2-D positions and heights, as seen along a normal, and back.
pub(super) struct PlaneProjection {
    /// The directions of a site's x and y, and of height. They are orthonormal and right-handed.
    axes: [DVec3; 3],
    scale: f64,
}

impl PlaneProjection {
    /// The view of `points` along `normal`, which is finite and not zero, and their sites in it.
    pub fn of(points: Points, normal: DVec3) -> Result<(Self, Vec<DVec2>), Error> {
        let up = (normal / normal.abs().max_element()).normalize();
        let (x, y) = up.any_orthonormal_pair();
        let (mut sites, mut largest) = (memory::with_capacity(points.count())?, DVec2::ZERO);
        sites.extend(points.iter().map(|point| DVec2::new(point.dot(x), point.dot(y))));
        for (site, point) in sites.iter().zip(0..) {
            // A height that is not finite shows here too, as its product with 0 is NaN.
            if !site.is_finite() {
                return Err(Error::NotFinite { point });
            }
            largest = largest.max(site.abs());
        }
        let exponent = libm::ilogb(largest.max_element().max(1e-280));
        let scale = libm::scalbn(1.0, TOP_EXPONENT - exponent);
        let mut vanished = 0;
        for site in &mut sites {
            let scaled = *site * scale;
            let is_tiny = scaled.abs().cmplt(DVec2::splat(SMALLEST));
            vanished += usize::from(is_tiny.all() && *site != DVec2::ZERO);
            *site = DVec2::select(is_tiny, DVec2::ZERO, scaled);
        }
        // One "no data" value such as -DBL_MAX would otherwise empty the mesh in silence.
        if vanished > sites.len() / 2 {
            let point = sites.iter().take_while(|&&site| site == DVec2::ZERO).count() as u32;
            return Err(Error::FarOff { point });
        }
        Ok((Self { axes: [x, y, up], scale }, sites))
    }

    /// How far `point` is along the normal.
    #[inline]
    pub fn height(&self, point: DVec3) -> f64 {
        point.dot(self.axes[2])
    }

    /// The point that has this `site` and `height`.
    #[inline]
    pub fn lift(&self, site: DVec2, height: f64) -> DVec3 {
        let flat = site / self.scale;
        self.axes[0] * flat.x + self.axes[1] * flat.y + self.axes[2] * height
    }

    /// What an `area` of the caller's is among sites.
    pub fn scaled_area(&self, area: f64) -> f64 {
        area * self.scale * self.scale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_that_dwarfs_the_rest_is_named_but_noise_near_zero_is_not() {
        let fault = |x: f64| {
            let points = [[0., 0., 0.], [9., 0., 0.], [x, 0., 0.], [9., 9., 0.], [0., 9., 0.]];
            PlaneProjection::of(points[..].into(), DVec3::Z).err()
        };
        assert_eq!(fault(f64::MIN), Some(Error::FarOff { point: 2 }));
        assert_eq!(fault(f32::MIN.into()), None);
        assert_eq!(fault(1e-300), None);
    }
}
