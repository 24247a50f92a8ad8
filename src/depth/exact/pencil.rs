//! Projective coordinates that can stand for screen x, y and depth.
//!
//! The planes through one line form a pencil, and each coordinate says which of them a point is in.
//! Any coordinate that is constant along rays from the eye can serve as x or y, and any that never
//! falls along a ray as depth: polygons whose ranges are apart still cannot occlude each other.
//!
//! `frame_fitting` chooses among them, and names the benchmark rows that gain.

use glam::DVec3;

use super::extent::Extent;
use super::numbers::{greatest, least};

/// Stands for infinity, and stays finite when it is multiplied.
const HUGE: f64 = 1e100;

/// The pencils that stand for x, y and depth.
#[derive(Clone, Copy)]
pub struct Frame(pub [Pencil; 3]);

impl Frame {
    /// The extent of a convex polygon, whose `corners` are relative to the eye. Its depths reach
    /// `padding` behind it.
    #[inline(always)]
    pub fn extent(&self, corners: &[DVec3], padding: f64) -> Extent {
        let [x, y, depth] = &self.0;
        let (x, y, mut depths) = (x.range(corners), y.range(corners), depth.range(corners));
        if padding > 0.0 {
            depths[1] = depth.widen(depths, corners, padding)[1];
        }
        Extent::new([x[0], y[0], depths[0]], [x[1], y[1], depths[1]])
    }

    /// As `extent`, but padded sideways too, to meet the faces that a line or dot lies beside.
    pub fn extent_of_line(&self, corners: &[DVec3], padding: f64) -> Extent {
        let [x, y, depth] =
            self.0.map(|pencil| pencil.widen(pencil.range(corners), corners, padding));
        Extent::new([x[0], y[0], self.near(corners)], [x[1], y[1], depth[1]])
    }

    /// The `near` of either extent.
    #[inline(always)]
    pub fn near(&self, corners: &[DVec3]) -> f64 {
        self.0[2].range(corners)[0]
    }
}

/// One coordinate. At `q`, relative to the eye, it is `(over · q - offset) / |under · q|`, centred and
/// zoomed. With no offset it is constant along a ray, and with a positive one it never falls.
#[derive(Clone, Copy)]
pub struct Pencil {
    over: DVec3,
    offset: f64,
    under: DVec3,
    /// A point of the pencil's line, such as the hub of a fan, or NaN. It is in every plane, so
    /// ranges leave it out, which makes the benchmark row "one fan" 10 times as fast.
    hub: DVec3,
    centre: f64,
    zoom: f64,
}

impl Pencil {
    /// `under` must be a unit vector square to `over`, which keeps rounding errors small.
    pub fn new(over: DVec3, offset: f64, under: DVec3) -> Self {
        Self { over, offset, under, hub: DVec3::NAN, centre: 0.0, zoom: 1.0 }
    }

    /// The planes through the ray from the eye in the direction `along`. The one that holds
    /// `middle` has the value 0.
    pub fn round_ray(along: DVec3, middle: DVec3) -> Option<Self> {
        // From afar the two are nearly parallel, and rounding tilts their cross product toward them.
        let over = along.cross(middle).reject_from(along).try_normalize()?;
        Some(Self::new(over, 0.0, over.cross(along).try_normalize()?))
    }

    /// As `round_ray`, for the ray to a corner that many triangles share.
    pub fn round_hub(hub: DVec3, middle: DVec3) -> Option<Self> {
        Some(Self { hub, ..Self::round_ray(hub, middle)? })
    }

    /// The planes round the line where two meet, which may be at infinity. Each is given as the `n`
    /// for which `n · q` is 1 in it.
    pub fn round_meeting(first: DVec3, second: DVec3) -> Option<Self> {
        let under = (first - second).try_normalize()?;
        let over = first.reject_from_normalized(under);
        over.is_finite().then(|| Self::new(over, 1.0, under))
    }

    /// The same planes, with most of the sampled `points` within 1/2 of zero.
    pub fn centred(mut self, points: &[DVec3; 15]) -> Self {
        let mut values = points.map(|point| self.range(&[point])[0]);
        values.sort_unstable_by(f64::total_cmp);
        (self.centre, self.zoom) = (values[7], (0.5 / (values[11] - values[3])).min(1e200));
        self
    }

    /// The least and greatest value on a convex polygon, whose `corners` are relative to the eye.
    #[inline(always)]
    pub fn range(&self, corners: &[DVec3]) -> [f64; 2] {
        let [mut values, mut overs, mut unders] = [[HUGE, -HUGE]; 3];
        for corner in corners {
            let is_hub = self.is_hub(*corner);
            let over = if is_hub { f64::NAN } else { self.over.dot(*corner) - self.offset };
            let under = if is_hub { f64::NAN } else { self.under.dot(*corner) };
            // `least` and `greatest` skip a NaN in their first argument.
            let widen = |[low, high]: [f64; 2], value| [least(value, low), greatest(value, high)];
            (values, overs, unders) =
                (widen(values, over / under.abs()), widen(overs, over), widen(unders, under));
        }
        // The value is unbounded where the polygon meets the plane `under · q = 0`.
        let straddles = (unders[0] <= 0.0) & (unders[1] >= 0.0);
        let low = if straddles & (overs[0] <= 0.0) { -HUGE } else { greatest(values[0], -HUGE) };
        let high = if straddles & (overs[1] >= 0.0) { HUGE } else { least(values[1], HUGE) };
        let scaled = |value: f64| (value - self.centre) * self.zoom;
        [scaled(low), scaled(greatest(low, high))]
    }

    /// Widens the `range` of a polygon to hold all points within `padding` of it, to first order.
    #[inline(always)]
    fn widen(&self, range: [f64; 2], corners: &[DVec3], padding: f64) -> [f64; 2] {
        let mut least_under = f64::NAN;
        for &corner in corners {
            let under = if self.is_hub(corner) { f64::NAN } else { self.under.dot(corner).abs() };
            least_under = least_under.min(under);
        }
        let (share, over) = (padding / (least_under - padding), self.over.length() * self.zoom);
        let error = |value: f64| share * (over + (value + self.centre * self.zoom).abs());
        let [low, high] = range;
        if least_under > padding { [low - error(low), high + error(high)] } else { [-HUGE, HUGE] }
    }

    #[inline]
    fn is_hub(&self, point: DVec3) -> bool {
        (point.x == self.hub.x) & (point.y == self.hub.y) & (point.z == self.hub.z)
    }
}
