//! A perspective view: where the eye is, and how points fall on the image plane.
//!
//! A camera is worked out in f64 and kept in f32. Projection is plain f32 arithmetic in a fixed
//! order, so that it has the same bits as other code that draws with the same stored view.

use glam::{DVec3, Vec2, Vec3};

/// Where a viewer stands and looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Pose {
    /// The point midway between the eyes.
    pub midpoint: Vec3,
    /// The point looked at, which is the origin of the image.
    pub target: Vec3,
    /// A point that appears straight above the target.
    pub above: Vec3,
    /// How far the eye is to the right of the midpoint: 0 unless the view is one of a stereo pair.
    pub eye_offset: f32,
}

/// Options of a view, both off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    /// The axes of space are left-handed.
    pub left_handed: bool,
    /// Each eye of a stereo pair has an image plane square to its own line of sight.
    pub plane_per_eye: bool,
}

/// A plane through the point looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct ViewPlane {
    /// Its unit normal.
    pub normal: Vec3,
    /// The signed distance of the origin of space from it.
    pub at_origin: f32,
    /// The signed distance of the eye from it.
    pub at_eye: f32,
}

/// An eye and the three planes that frame its image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Camera {
    /// Where all rays start.
    pub eye: Vec3,
    /// The image plane, whose normal is the line of sight.
    pub sight: ViewPlane,
    /// The plane whose normal points to the right of the image.
    pub right: ViewPlane,
    /// The plane whose normal points to the top of the image.
    pub up: ViewPlane,
}

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Rectangle {
    /// Its least x.
    pub left: f32,
    /// Its greatest x.
    pub right: f32,
    /// Its least y.
    pub bottom: f32,
    /// Its greatest y.
    pub top: f32,
}

/// A parallelogram in space, which gives its plane the coordinates (s, t).
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Parallelogram {
    /// The point (0, 0).
    pub corner: Vec3,
    /// The edge from there to (1, 0).
    pub s_edge: Vec3,
    /// The edge from there to (0, 1).
    pub t_edge: Vec3,
}

impl Rectangle {
    /// Whether its width and height are finite and above 0.
    pub fn is_proper(&self) -> bool {
        let size = Vec2::new(self.right - self.left, self.top - self.bottom);
        size.is_finite() && size.min_element() > 0.0
    }
}

impl Parallelogram {
    /// The point of space with these coordinates in the plane.
    #[inline]
    pub fn point(&self, at: Vec2) -> Vec3 {
        self.corner + self.s_edge * at.x + self.t_edge * at.y
    }
}

impl Pose {
    /// The length on the image plane that takes up `field_of_view` degrees.
    pub fn width_of_view(&self, field_of_view: f32) -> f64 {
        let distance = self.target.as_dvec3().distance(self.midpoint.as_dvec3());
        2.0 * distance * libm::tan((f64::from(field_of_view) / 2.0).to_radians())
    }

    /// The part of the image plane that has the shape of `viewport`, and whose longer side takes up
    /// `field_of_view` degrees.
    pub fn window(&self, field_of_view: f32, viewport: &Rectangle) -> Rectangle {
        let reach = self.width_of_view(field_of_view) / 2.0;
        let size = Vec2::new(viewport.right - viewport.left, viewport.top - viewport.bottom);
        let half = (size.as_dvec2() / f64::from(size.max_element()) * reach).as_vec2();
        Rectangle { left: -half.x, right: half.x, bottom: -half.y, top: half.y }
    }
}

impl Camera {
    /// The camera of a finite `pose`. A direction that the pose leaves open is chosen freely.
    #[inline]
    pub fn new(pose: &Pose, conventions: Conventions) -> Self {
        let (midpoint, target) = (pose.midpoint.as_dvec3(), pose.target.as_dvec3());
        let hand = if conventions.left_handed { -1.0 } else { 1.0 };
        // Directions are normalised only at the end, so that the square roots run in parallel.
        let mut sight = if target == midpoint { DVec3::NEG_Z } else { target - midpoint };
        let mut right = (target - midpoint).cross(pose.above.as_dvec3() - midpoint);
        if right == DVec3::ZERO {
            right = sight.normalize().any_orthonormal_vector();
        }
        let up = right.cross(sight);
        right *= hand;

        let mut eye = midpoint;
        if pose.eye_offset != 0.0 {
            eye += f64::from(pose.eye_offset) * right.normalize();
            if conventions.plane_per_eye {
                sight = (target - eye).normalize_or(sight.normalize());
                right = (hand * sight.cross(up)).normalize_or(right);
            }
        }
        let plane = |normal: DVec3| {
            let square = normal.length_squared();
            let (length, shrunk) = (square.sqrt(), square.recip());
            ViewPlane {
                normal: (normal * shrunk * length).as_vec3(),
                at_origin: (-normal.dot(target) * shrunk * length) as f32,
                at_eye: (normal.dot(eye - target) * shrunk * length) as f32,
            }
        };
        let eye = eye.as_vec3().clamp(Vec3::MIN, Vec3::MAX);
        Self { eye, sight: plane(sight), right: plane(right), up: plane(up) }
    }

    /// Where `point` falls on the image plane. One behind the eye comes out mirrored.
    #[inline]
    pub fn project(&self, point: Vec3) -> Vec2 {
        let ray = point - self.eye;
        let hit = self.eye + ray * (-self.sight.at_eye / self.sight.normal.dot(ray));
        let height = |plane: &ViewPlane| plane.normal.dot(hit) + plane.at_origin;
        Vec2::new(height(&self.right), height(&self.up))
    }

    /// The point in the plane of `onto` that falls on `image`; not finite if it is seen edge-on.
    #[inline]
    pub fn unproject(&self, image: Vec2, onto: &Parallelogram) -> Vec2 {
        let toward = |plane: &ViewPlane, height: f32| {
            plane.normal.as_dvec3() * (f64::from(height) - f64::from(plane.at_eye))
        };
        let ray =
            toward(&self.sight, 0.0) + toward(&self.right, image.x) + toward(&self.up, image.y);
        let (s_edge, t_edge) = (onto.s_edge.as_dvec3(), onto.t_edge.as_dvec3());
        let side = (self.eye.as_dvec3() - onto.corner.as_dvec3()).cross(ray);
        let volume = ray.dot(s_edge.cross(t_edge));
        Vec2::new(-(side.dot(t_edge) / volume) as f32, (side.dot(s_edge) / volume) as f32)
    }
}
