//! Bounding boxes in screen space, packed so that one subtraction compares two axes.

use super::numbers::{greatest, least};

/// The x and y of a box are integers below this.
pub const SCREEN_UNITS: u32 = 1 << 15;
/// The spare bit above each of the two coordinates in a word.
pub const GUARDS: u32 = SCREEN_UNITS << 16 | SCREEN_UNITS;

/// A box on the screen, and a range of depths, that contain a polygon.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Zeroable)]
pub struct Extent {
    /// The least x, and the least y in the upper half of the word.
    pub low: u32,
    /// The greatest x and y, packed likewise.
    pub high: u32,
    /// The least depth.
    pub near: f32,
    /// The greatest depth.
    pub far: f32,
}

impl Extent {
    /// From the least and greatest x, y and depth, where most of the scene has x and y within 1/2.
    #[inline(always)]
    pub fn new(low: [f64; 3], high: [f64; 3]) -> Self {
        // x / (1 + |x|) maps the whole line into the units, in order. The nudge covers rounding.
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
    #[inline]
    pub fn may_occlude(&self, other: &Self) -> bool {
        // A subtraction borrows from a guard bit if the boxes are apart that way.
        let meet = ((self.high | GUARDS) - other.low) & ((other.high | GUARDS) - self.low);
        (meet & GUARDS == GUARDS) & (self.near <= other.far)
    }

    /// The least and greatest x, then y.
    #[inline]
    pub fn spans(&self) -> [[u32; 2]; 2] {
        [[self.low & 0xffff, self.high & 0xffff], [self.low >> 16, self.high >> 16]]
    }

    /// The least extent that holds both.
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
