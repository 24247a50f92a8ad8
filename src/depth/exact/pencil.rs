//! A coordinate that says which of the planes round one line a point is in.

use glam::DVec3;

use super::screen::{greatest, least};

/// Its value at `q` from the eye is `(over · q - offset) / |under · q|`, centred and zoomed.
///
/// With no offset, that is the same all along a ray, so it can serve as x or y on the screen. With a
/// positive one it never falls along a ray, so it can serve as depth.
#[derive(Clone, Copy)]
pub struct Pencil {
    over: DVec3,
    offset: f64,
    under: DVec3,
    /// A point of the line, from the eye, or NaN. It is in every plane, so it widens no range.
    hub: DVec3,
    centre: f64,
    zoom: f64,
}

impl Pencil {
    /// `over` and `under` must be square to each other, or rounding would not be small.
    pub fn new(over: DVec3, offset: f64, under: DVec3) -> Self {
        Self { over, offset, under, hub: DVec3::NAN, centre: 0.0, zoom: 1.0 }
    }

    /// The planes round the ray from the eye `along` some way, counted from the one that holds
    /// `middle`.
    pub fn round_ray(along: DVec3, middle: DVec3) -> Option<Self> {
        let over = along.cross(middle).try_normalize()?;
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

    /// The least and greatest value on a convex polygon, whose `corners` are from the eye.
    #[inline(always)]
    pub fn range(&self, corners: &[DVec3]) -> [f64; 2] {
        const HUGE: f64 = 1e100;
        let [mut values, mut overs, mut unders] = [[HUGE, -HUGE]; 3];
        for corner in corners {
            let is_hub =
                (corner.x == self.hub.x) & (corner.y == self.hub.y) & (corner.z == self.hub.z);
            let over = if is_hub { f64::NAN } else { self.over.dot(*corner) - self.offset };
            let under = if is_hub { f64::NAN } else { self.under.dot(*corner) };
            // These pass over a NaN.
            let widen = |[low, high]: [f64; 2], value| [least(value, low), greatest(value, high)];
            (values, overs, unders) =
                (widen(values, over / under.abs()), widen(overs, over), widen(unders, under));
        }
        let straddles = (unders[0] <= 0.0) & (unders[1] >= 0.0);
        let low = if straddles & (overs[0] <= 0.0) { -HUGE } else { greatest(values[0], -HUGE) };
        let high = if straddles & (overs[1] >= 0.0) { HUGE } else { least(values[1], HUGE) };
        let scaled = |value: f64| (value - self.centre) * self.zoom;
        [scaled(low), scaled(greatest(low, high))]
    }
}
