//! Where things fall on the screen, and how deep they lie.

use glam::{DMat3, DVec3, Vec4, Vec4Swizzles};

use super::polygon::{Rounding, corners};
use crate::depth::camera::Camera;
use crate::surfaces::Triangle;

/// Boxes have whole coordinates below this.
pub const SCREEN_UNITS: u32 = 1 << 15;
/// The spare bit above each of the two coordinates in a word.
pub const GUARDS: u32 = SCREEN_UNITS << 16 | SCREEN_UNITS;

/// A box on the screen, and a range of depths, that contain a polygon.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
pub struct Extent {
    /// The least x, and the least y in the upper half of the word.
    pub low: u32,
    pub high: u32,
    pub near: f32,
    pub far: f32,
}

impl Extent {
    /// Whether something in here can hide something in `other`.
    #[inline(always)]
    pub fn may_hide(&self, other: &Self) -> bool {
        // A subtraction borrows from a guard bit if the boxes are apart that way.
        let meet = ((self.high | GUARDS) - other.low) & ((other.high | GUARDS) - self.low);
        (meet & GUARDS == GUARDS) & (self.near <= other.far)
    }

    /// The least and greatest x, then y.
    #[inline(always)]
    pub fn spans(&self) -> [[u32; 2]; 2] {
        [[self.low & 0xffff, self.high & 0xffff], [self.low >> 16, self.high >> 16]]
    }

    pub fn union(self, other: Self) -> Self {
        let each = |a: u32, b: u32, pick: fn(u32, u32) -> u32| {
            pick(a >> 16, b >> 16) << 16 | pick(a & 0xffff, b & 0xffff)
        };
        Self {
            low: each(self.low, other.low, u32::min),
            high: each(self.high, other.high, u32::max),
            near: self.near.min(other.near),
            far: self.far.max(other.far),
        }
    }
}

/// A perspective projection, centred on the bulk of a scene so that f32 resolves it well.
pub struct Screen {
    pub eye: DVec3,
    pub sight: DVec3,
    pub rounding: Rounding,
    right: DVec3,
    up: DVec3,
    /// The x, y and depth that count as zero.
    centre: DVec3,
    /// What brings most of the scene within 1/2 of the centre: x, y, x, y.
    zoom: Vec4,
}

/// A point's x and y on the screen, and its depth.
#[derive(Clone, Copy)]
pub struct Image {
    pub x: f64,
    pub y: f64,
    pub depth: f64,
    /// False if the point is behind the eye, or so far to one side that x and y mean little.
    pub is_sound: bool,
}

#[inline(always)]
pub fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn greatest(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl Screen {
    pub fn new(camera: &Camera, records: &[Triangle]) -> Self {
        const SAMPLES: usize = 64;
        let [mut right, mut up, mut sight] =
            [camera.right, camera.up, camera.sight].map(|plane| plane.normal.as_dvec3());
        if !(0.5..2.0).contains(&DMat3::from_cols(right, up, sight).determinant().abs()) {
            sight = sight.normalize_or(DVec3::NEG_Z);
            (right, up) = sight.any_orthonormal_pair();
        }
        let eye = camera.eye.as_dvec3();
        let rounding = Rounding { ordinary: 16.0 * eye.abs().max_element() };
        let mut screen =
            Self { eye, sight, rounding, right, up, centre: DVec3::ZERO, zoom: Vec4::ONE };

        let (mut samples, mut count) = ([[0.0; SAMPLES]; 3], 0);
        for sample in 0..SAMPLES.min(3 * records.len()) {
            let image =
                screen.image(corners(&records[scattered(sample, records.len())])[sample % 3]);
            if image.is_sound {
                (samples[0][count], samples[1][count]) = (image.x, image.y);
                samples[2][count] = image.depth;
                count += 1;
            }
        }
        if count > 0 {
            let [x, y, depth] = samples.map(|mut values| {
                values[..count].sort_unstable_by(f64::total_cmp);
                let spread = values[count - 1 - count / 16] - values[count / 16];
                (values[count / 2], spread.recip().min(1e12) as f32)
            });
            screen.rounding.ordinary += 16.0 * depth.0;
            screen.centre = DVec3::new(x.0, y.0, depth.0);
            screen.zoom = Vec4::new(x.1, y.1, x.1, y.1);
        }
        screen
    }

    #[inline(always)]
    pub fn image(&self, point: DVec3) -> Image {
        let from_eye = point - self.eye;
        let (x, y, z) = (from_eye.dot(self.right), from_eye.dot(self.up), from_eye.dot(self.sight));
        let shrink = 1.0 / z;
        Image {
            x: x * shrink - self.centre.x,
            y: y * shrink - self.centre.y,
            depth: z - self.centre.z,
            is_sound: z * 1e6 > x.abs() + y.abs(),
        }
    }

    /// The least depth of a triangle; NaN if it is not finite or is wholly behind the eye.
    #[inline(always)]
    pub fn nearest(&self, corners: [DVec3; 3]) -> f32 {
        let [a, b, c] = corners.map(|corner| (corner - self.eye).dot(self.sight));
        let shows = (a + b + c).is_finite() & (greatest(greatest(a, b), c) > 0.0);
        if shows { (least(least(a, b), c) - self.centre.z) as f32 } else { f32::NAN }
    }

    /// The extent of a convex polygon, given its `corners` and their `images`.
    #[inline(always)]
    pub fn extent(&self, corners: &[DVec3], images: impl IntoIterator<Item = Image>) -> Extent {
        let (mut low, mut high, mut sound) = ([f64::MAX; 3], [f64::MIN; 3], true);
        for image in images {
            for (axis, value) in [image.x, image.y, image.depth].into_iter().enumerate() {
                (low[axis], high[axis]) = (least(value, low[axis]), greatest(value, high[axis]));
            }
            sound &= image.is_sound;
        }
        let bounds = if sound { [low[0], low[1], high[0], high[1]] } else { self.bounds(corners) };
        // All of the plane is squeezed into the units, its middle evenly. The margin covers rounding.
        let zoomed = Vec4::from(bounds.map(|bound| bound as f32)) * self.zoom;
        let zoomed = zoomed.clamp(Vec4::splat(-1e6), Vec4::splat(1e6));
        let half = (SCREEN_UNITS / 2) as f32;
        let middle = half + Vec4::new(-0.02, -0.02, 0.02, 0.02);
        let units = (zoomed / (1.0 + zoomed.abs()) * (half - 1.0) + middle).as_ivec4().as_uvec4();
        let packed = units.xz() | units.yw() << 16u32;
        Extent { low: packed.x, high: packed.y, near: low[2] as f32, far: high[2] as f32 }
    }

    /// The least x and y, then the greatest, of the part of a polygon that is ahead of the eye.
    #[cold]
    fn bounds(&self, corners: &[DVec3]) -> [f64; 4] {
        let mut bounds = [f64::MAX, f64::MAX, f64::MIN, f64::MIN];
        for (axis, across) in [self.right, self.up].into_iter().enumerate() {
            let seen = |corner: &DVec3| [across, self.sight].map(|way| way.dot(*corner - self.eye));
            for [x, z] in corners.iter().map(seen).filter(|&[_, z]| z > 0.0) {
                let here = x / z - self.centre[axis];
                let passes_the_eye = corners.iter().map(seen).filter(|&[_, z]| z <= 0.0);
                let beyond = passes_the_eye.map(|[x1, z1]| f64::INFINITY.copysign(x1 * z - x * z1));
                for value in beyond.chain([here]) {
                    bounds[axis] = bounds[axis].min(value);
                    bounds[axis + 2] = bounds[axis + 2].max(value);
                }
            }
        }
        bounds
    }
}

/// The `sample`th of a sequence of indices below `count` that is spread evenly and has no period.
pub fn scattered(sample: usize, count: usize) -> usize {
    let golden = (sample as u32).wrapping_mul(0x9e37_79b9).wrapping_add(1 << 31);
    ((u64::from(golden) * count as u64) >> 32) as usize
}
