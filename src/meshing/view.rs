//! Between the caller's points and the flat coordinates, called sites, in which the mesh is made.
//!
//! Sites are scaled by a power of two, so that no product in a predicate overflows or underflows. In
//! a view along an axis, nothing is rounded either way.

use glam::{DVec2, DVec3};

use super::Error;
use crate::base::memory;
use crate::triangulate::Points;

/// The largest coordinate of a site is scaled to between this and its double.
const TOP_EXPONENT: i32 = 60;

/// Smaller scaled coordinates become zero, since a product of four could underflow.
const SMALLEST: f64 = 1e-60;

pub(super) struct View {
    /// The directions of a site's x and y, and of height. They are orthonormal and right-handed.
    axes: [DVec3; 3],
    scale: f64,
    /// The largest coordinate of a site.
    magnitude: f64,
}

impl View {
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
        for site in &mut sites {
            let scaled = *site * scale;
            *site = DVec2::select(scaled.abs().cmplt(DVec2::splat(SMALLEST)), DVec2::ZERO, scaled);
        }
        Ok((Self { axes: [x, y, up], scale, magnitude: largest.max_element() * scale }, sites))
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

    /// The largest coordinate of a site.
    pub fn magnitude(&self) -> f64 {
        self.magnitude
    }

    /// The height among sites below which a triangle is too fine to improve. It is under 2⁻³⁰ of the
    /// largest input coordinate, though an oblique view can make coordinates √3 times as large.
    pub fn resolution(&self) -> f64 {
        self.magnitude / f64::from(1u32 << 31)
    }
}
