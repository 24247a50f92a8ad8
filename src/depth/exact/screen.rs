//! Where things fall on the screen, and how deep they lie.

use glam::{DMat3, DVec3};

use super::frame::Frame;
use super::polygon::{MOST_CORNERS, Rounding, corners};
use crate::depth::camera::Camera;
use crate::triangle_list::Triangle;

/// Boxes have whole coordinates below this.
pub const SCREEN_UNITS: u32 = 1 << 15;
/// The spare bit above each of the two coordinates in a word.
pub const GUARDS: u32 = SCREEN_UNITS << 16 | SCREEN_UNITS;

/// A box on the screen, and a range of depths, that contain a polygon.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Zeroable)]
pub struct Extent {
    /// The least x, and the least y in the upper half of the word.
    pub low: u32,
    pub high: u32,
    pub near: f32,
    pub far: f32,
}

impl Extent {
    /// From the least and greatest x, y and depth, where most of the scene has x and y within 1/2.
    #[inline(always)]
    pub fn new(low: [f64; 3], high: [f64; 3]) -> Self {
        // All of the plane is squeezed into the units, its middle evenly. The nudge covers rounding.
        let units = |bound: f64, nudge: f32| {
            const HALF: f32 = (SCREEN_UNITS / 2) as f32;
            /// Added to a small number, it leaves the nearest integer in the low bits.
            const SHIFTER: f32 = (1 << 23) as f32;
            let bound = least(greatest(bound, -1e6), 1e6) as f32;
            let units = bound / (1.0 + bound.abs()) * (HALF - 2.0) + (HALF + nudge);
            (units + SHIFTER).to_bits() % SCREEN_UNITS
        };
        Self {
            low: units(low[1], -0.02) << 16 | units(low[0], -0.02),
            high: units(high[1], 0.02) << 16 | units(high[0], 0.02),
            near: low[2] as f32,
            far: high[2] as f32,
        }
    }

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
#[derive(Clone, Copy)]
pub struct Screen {
    pub eye: DVec3,
    pub sight: DVec3,
    pub rounding: Rounding,
    pub right: DVec3,
    pub up: DVec3,
    /// What extents are measured in, if not in x, y and depth.
    pub frame: Option<Frame>,
    /// The x, y and depth that count as zero.
    centre: DVec3,
    /// What brings most of the scene within 1/2 of the centre, in x and y.
    zoom: [f64; 2],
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

/// The least and greatest x, y and depth of some images.
#[derive(Clone, Copy)]
pub struct Spread {
    pub low: [f64; 3],
    pub high: [f64; 3],
    pub is_sound: bool,
}

impl From<Image> for Spread {
    #[inline(always)]
    fn from(Image { x, y, depth, is_sound }: Image) -> Self {
        Self { low: [x, y, depth], high: [x, y, depth], is_sound }
    }
}

impl Spread {
    const NOTHING: Self = Self { low: [f64::MAX; 3], high: [f64::MIN; 3], is_sound: true };

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for axis in 0..3 {
            self.low[axis] = least(self.low[axis], other.low[axis]);
            self.high[axis] = greatest(self.high[axis], other.high[axis]);
        }
        Self { is_sound: self.is_sound & other.is_sound, ..self }
    }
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
        let mut screen = Self {
            eye,
            sight,
            rounding,
            right,
            up,
            frame: None,
            centre: DVec3::ZERO,
            zoom: [1.0; 2],
        };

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
                (values[count / 2], spread.recip().min(1e12))
            });
            screen.rounding.ordinary += 16.0 * depth.0;
            screen.centre = DVec3::new(x.0, y.0, depth.0);
            screen.zoom = [x.1, y.1];
        }
        screen
    }

    pub fn with(self, frame: Frame) -> Self {
        Self { frame: Some(frame), ..self }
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

    /// The depths of a triangle's nearest corner and of its centroid. The first is NaN if the
    /// triangle is not finite or is wholly behind the eye.
    #[inline(always)]
    pub fn depths(&self, corners: [DVec3; 3]) -> [f32; 2] {
        let [a, b, c] = corners.map(|corner| (corner - self.eye).dot(self.sight));
        let shows = (a + b + c).is_finite() & (greatest(greatest(a, b), c) > 0.0);
        let nearest = if shows { (least(least(a, b), c) - self.centre.z) as f32 } else { f32::NAN };
        [nearest, ((a + b + c) * (1.0 / 3.0) - self.centre.z) as f32]
    }

    /// The extent of a convex polygon.
    pub fn extent(&self, corners: &[DVec3]) -> Extent {
        if let Some(frame) = &self.frame {
            let mut from_eye = [DVec3::ZERO; MOST_CORNERS + 1];
            from_eye.iter_mut().zip(corners).for_each(|(to, &corner)| *to = corner - self.eye);
            return frame.extent(&from_eye[..corners.len()]);
        }
        let images = corners.iter().map(|&corner| Spread::from(self.image(corner)));
        let mut spread = images.fold(Spread::NOTHING, Spread::union);
        if !spread.is_sound {
            [spread.low[0], spread.low[1], spread.high[0], spread.high[1]] = self.bounds(corners);
        }
        self.extent_of(&spread)
    }

    /// The extent of a `spread` that is sound.
    #[inline(always)]
    pub fn extent_of(&self, Spread { low, high, .. }: &Spread) -> Extent {
        let zoomed =
            |bound: &[f64; 3]| [bound[0] * self.zoom[0], bound[1] * self.zoom[1], bound[2]];
        Extent::new(zoomed(low), zoomed(high))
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
