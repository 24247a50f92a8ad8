//! Projects points onto the screen, and bounds polygons there.
//!
//! Invariant: if one polygon can occlude another or lie on it, their extents pass
//! `Extent::may_occlude`.

use glam::{DMat3, DVec3};

use super::extent::Extent;
use super::numbers::{greatest, least, scattered};
use super::pencil::Frame;
use super::polygon::{MOST_CORNERS, ThickPlane, Uncertainty, corners};
use crate::triangle_list::Triangle;

/// An eye, and the unit axes of its image.
#[derive(Clone, Copy)]
pub struct Observer {
    /// Where all rays start.
    pub eye: DVec3,
    /// The line of sight. What lies wholly behind the eye is not ordered.
    pub sight: DVec3,
    /// The direction of x in the image. It and `up` are replaced unless the three are roughly square.
    pub right: DVec3,
    /// The direction of y in the image.
    pub up: DVec3,
}

/// A perspective projection, centred on the bulk of a scene so that f32 resolves it well.
#[derive(Clone, Copy)]
pub struct Screen {
    /// Where all rays start.
    pub eye: DVec3,
    /// The direction of depth.
    pub sight: DVec3,
    /// The direction of x.
    pub right: DVec3,
    /// The direction of y.
    pub up: DVec3,
    /// How far the points of the scene may be off.
    pub tolerance: Uncertainty,
    /// Polygons that lie on one another are found if they are this close; 0 if they are not ordered.
    pub contact_distance: f64,
    /// The coordinates that extents are measured in, if not x, y and depth.
    pub frame: Option<Frame>,
    /// The x and y of an image from which f32 positions on the screen are measured. It is the image
    /// of the origin if that is near the scene: they then round no more than the scene's own points.
    pub pivot: [f64; 2],
    /// The x, y and depth that count as zero.
    centre: DVec3,
    /// The factors for x and y that bring most of the scene within 1/2 of the centre.
    zoom: [f64; 2],
}

/// A point's x and y on the screen, and its depth.
#[derive(Clone, Copy)]
pub struct Image {
    /// How far it is to the right of the centre.
    pub x: f64,
    /// How far it is above the centre.
    pub y: f64,
    /// How far it is behind the centre.
    pub depth: f64,
    /// How far it is ahead of the eye, along the line of sight.
    pub distance: f64,
    /// The contact distance, as it appears on the screen here.
    pub padding: f64,
    /// False if the point is behind the eye, or so far to one side that x and y mean little.
    pub is_sound: bool,
}

/// The bounds of some images.
#[derive(Clone, Copy)]
pub struct ImageBox {
    /// The least x, y and depth.
    pub low: [f64; 3],
    /// The greatest.
    pub high: [f64; 3],
    /// The greatest padding.
    pub padding: f64,
    /// Whether all the images are sound.
    pub is_sound: bool,
}

impl From<Image> for ImageBox {
    #[inline]
    fn from(Image { x, y, depth, padding, is_sound, .. }: Image) -> Self {
        Self { low: [x, y, depth], high: [x, y, depth], padding, is_sound }
    }
}

impl ImageBox {
    const EMPTY: Self =
        Self { low: [f64::MAX; 3], high: [f64::MIN; 3], padding: 0.0, is_sound: true };

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for axis in 0..3 {
            self.low[axis] = least(self.low[axis], other.low[axis]);
            self.high[axis] = greatest(self.high[axis], other.high[axis]);
        }
        self.padding = greatest(self.padding, other.padding);
        Self { is_sound: self.is_sound & other.is_sound, ..self }
    }
}

impl Screen {
    /// The projection from `viewpoint`, centred on a sample of `records`.
    pub fn new(
        viewpoint: &Observer,
        records: &[Triangle],
        tolerance: f64,
        contact_distance: f64,
    ) -> Self {
        const SAMPLES: usize = 64;
        let Observer { eye, mut sight, mut right, mut up } = *viewpoint;
        if !(0.5..2.0).contains(&DMat3::from_cols(right, up, sight).determinant().abs()) {
            sight = sight.normalize_or(DVec3::NEG_Z);
            (right, up) = sight.any_orthonormal_pair();
        }
        let mut screen = Self {
            eye,
            sight,
            right,
            up,
            tolerance: Uncertainty::new(tolerance, 16.0 * eye.abs().max_element()),
            contact_distance,
            frame: None,
            pivot: [0.0; 2],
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
            screen.tolerance.largest_ordinary += 16.0 * depth.0;
            screen.centre = DVec3::new(x.0, y.0, depth.0);
            screen.zoom = [x.1, y.1];
            let origin = screen.image(DVec3::ZERO);
            if origin.is_sound && origin.x.abs().max(origin.y.abs()) * x.1.min(y.1) < 2.0 {
                screen.pivot = [origin.x, origin.y];
            }
        }
        screen
    }

    /// The plane through the eye that has everything visible in front.
    #[inline]
    pub fn eye_plane(&self) -> ThickPlane {
        ThickPlane::new(self.sight, self.eye, DVec3::ZERO, self.tolerance)
    }

    /// Whether polygons that lie on one another are ordered.
    #[inline]
    pub fn has_contacts(&self) -> bool {
        self.contact_distance > 0.0
    }

    #[inline(always)]
    pub fn image(&self, point: DVec3) -> Image {
        let from_eye = point - self.eye;
        let (x, y, z) = (from_eye.dot(self.right), from_eye.dot(self.up), from_eye.dot(self.sight));
        let (shrink, sideways) = (1.0 / z, x.abs() + y.abs());
        Image {
            x: x * shrink - self.centre.x,
            y: y * shrink - self.centre.y,
            depth: z - self.centre.z,
            distance: z,
            padding: self.contact_distance * shrink * (1.0 + sideways * shrink),
            is_sound: z * 1e6 > sideways,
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

    /// The extent of a convex polygon, a line or a dot.
    pub fn extent(&self, corners: &[DVec3]) -> Extent {
        if let Some(frame) = &self.frame {
            let mut from_eye = [DVec3::ZERO; MOST_CORNERS + 1];
            from_eye.iter_mut().zip(corners).for_each(|(to, &corner)| *to = corner - self.eye);
            let from_eye = &from_eye[..corners.len()];
            return if self.has_contacts() && corners[1] == corners[2] {
                frame.extent_of_line(from_eye, self.contact_distance)
            } else {
                frame.extent(from_eye, self.contact_distance)
            };
        }
        let images = corners.iter().map(|&corner| ImageBox::from(self.image(corner)));
        let mut bounds = images.fold(ImageBox::EMPTY, ImageBox::union);
        if !bounds.is_sound {
            [bounds.low[0], bounds.low[1], bounds.high[0], bounds.high[1]] =
                self.bounds_ahead(corners);
            bounds.padding = 0.0;
        }
        self.extent_of(&bounds)
    }

    /// `bounds` without their last depths, where nothing can hide more than `tolerance` of a ray. A
    /// triangle of a mesh then ignores the neighbours that start at its farthest corner.
    #[inline(always)]
    pub fn trimmed(&self, mut bounds: ImageBox, tolerance: f64) -> ImageBox {
        let ImageBox { low, high, .. } = bounds;
        let reach = |axis: usize| {
            greatest(high[axis] + self.centre[axis], -(low[axis] + self.centre[axis]))
        };
        // Within this reach of the line of sight, a ray is under 1.25 times as long as its depth.
        let may_trim = (greatest(reach(0), reach(1)) < 0.5) & !self.has_contacts();
        bounds.high[2] -= if may_trim { 0.8 * tolerance } else { 0.0 };
        bounds
    }

    /// The extent of sound images.
    #[inline(always)]
    pub fn extent_of(&self, &ImageBox { low, high, padding, .. }: &ImageBox) -> Extent {
        let [x, y] = self.zoom;
        Extent::new(
            [(low[0] - padding) * x, (low[1] - padding) * y, low[2]],
            [(high[0] + padding) * x, (high[1] + padding) * y, high[2] + self.contact_distance],
        )
    }

    /// The least x and y, then the greatest, of the part of a polygon that is ahead of the eye. They
    /// are infinite on the sides where it passes the eye.
    #[cold]
    fn bounds_ahead(&self, corners: &[DVec3]) -> [f64; 4] {
        let mut bounds = [f64::MAX, f64::MAX, f64::MIN, f64::MIN];
        for (axis, across) in [self.right, self.up].into_iter().enumerate() {
            let seen = |corner: &DVec3| [across, self.sight].map(|way| way.dot(*corner - self.eye));
            for [x, z] in corners.iter().map(seen).filter(|&[_, z]| z > 0.0) {
                let here = x / z - self.centre[axis];
                let padding = self.contact_distance * (z + x.abs()) / z / z;
                let passes_the_eye = corners.iter().map(seen).filter(|&[_, z]| z <= 0.0);
                let beyond = passes_the_eye.map(|[x1, z1]| f64::INFINITY.copysign(x1 * z - x * z1));
                for value in beyond.chain([here - padding, here + padding]) {
                    bounds[axis] = bounds[axis].min(value);
                    bounds[axis + 2] = bounds[axis + 2].max(value);
                }
            }
        }
        bounds
    }
}
