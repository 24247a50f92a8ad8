//! The caller's points, read in place.

use bytemuck::{Pod, pod_read_unaligned};
use fearless_simd::dispatch;
use glam::{DVec2, DVec3, Vec2, Vec3};

use super::Error;
use crate::base::simd::vector_level;

/// How one point is stored. Points of two numbers have z = 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Two `f32`.
    Float2,
    /// Three `f32`.
    Float3,
    /// Two `f64`.
    Double2,
    /// Three `f64`.
    #[default]
    Double3,
}

impl Format {
    /// The relative error that a few steps of arithmetic leave in a coordinate.
    #[inline]
    pub(crate) fn rounding(self) -> f64 {
        if matches!(self, Self::Float2 | Self::Float3) {
            2.0 * f64::from(f32::EPSILON)
        } else {
            4.0 * f64::EPSILON
        }
    }

    /// The same kind of number, two to a point.
    pub(crate) fn without_z(self) -> Self {
        if matches!(self, Self::Float2 | Self::Float3) { Self::Float2 } else { Self::Double2 }
    }

    /// The bytes of one point.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::Float2 => 8,
            Self::Float3 => 12,
            Self::Double2 => 16,
            Self::Double3 => 24,
        }
    }
}

/// Points at any stride. Slices of `[f32; 2]`, `[f64; 3]`, `DVec3` and the like convert to it.
#[derive(Clone, Copy, Debug)]
pub struct Points<'a> {
    bytes: &'a [u8],
    format: Format,
    stride: usize,
    count: usize,
}

/// Evaluates `$body` with `$read` as a function from an index to a point, specialised to the format.
macro_rules! with_reader {
    ($points:expr, $read:ident => $body:expr) => {{
        use $crate::triangulate::points::Format;
        let points: $crate::triangulate::Points = $points;
        match points.format() {
            Format::Double3 => with_reader!(@ points, Format::Double3, $read => $body),
            Format::Double2 => with_reader!(@ points, Format::Double2, $read => $body),
            Format::Float3 => with_reader!(@ points, Format::Float3, $read => $body),
            Format::Float2 => with_reader!(@ points, Format::Float2, $read => $body),
        }
    }};
    (@ $points:ident, $format:expr, $read:ident => $body:expr) => {{
        let $read = $crate::triangulate::points::inlined(
            #[inline(always)]
            move |index| $points.read($format, index),
        );
        $body
    }};
}
pub(crate) use with_reader;

/// Returns `function`. Rust lets a closure have an `inline` attribute only where it is an argument.
#[inline(always)]
pub(crate) fn inlined<T>(function: impl Fn(u32) -> T + Copy) -> impl Fn(u32) -> T + Copy {
    function
}

impl<'a> Points<'a> {
    /// `count` points that start every `stride` bytes. Fails if they overlap or do not fit.
    #[inline]
    pub fn strided(
        bytes: &'a [u8],
        format: Format,
        stride: usize,
        count: usize,
    ) -> Result<Self, Error> {
        let fits = Self::extent(format, stride, count).is_some_and(|size| size <= bytes.len());
        if fits { Ok(Self { bytes, format, stride, count }) } else { Err(Error::Mismatched) }
    }

    /// The first `count` points of `bytes`, which has them with nothing between.
    #[inline]
    pub(crate) fn packed(bytes: &'a [u8], format: Format, count: usize) -> Self {
        Self { bytes: &bytes[..count * format.size()], format, stride: format.size(), count }
    }

    /// The bytes that such points span, if they do not overlap and that is a size.
    #[inline]
    pub fn extent(format: Format, stride: usize, count: usize) -> Option<usize> {
        match count {
            _ if stride < format.size() => None,
            0 => Some(0),
            _ => (count - 1).checked_mul(stride)?.checked_add(format.size()),
        }
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub(crate) fn format(&self) -> Format {
        self.format
    }

    #[inline(always)]
    pub(crate) fn read(&self, format: Format, index: u32) -> DVec3 {
        let bytes = &self.bytes[index as usize * self.stride..][..format.size()];
        match format {
            Format::Float2 => pod_read_unaligned::<Vec2>(bytes).as_dvec2().extend(0.0),
            Format::Float3 => pod_read_unaligned::<Vec3>(bytes).as_dvec3(),
            Format::Double2 => pod_read_unaligned::<DVec2>(bytes).extend(0.0),
            Format::Double3 => pod_read_unaligned(bytes),
        }
    }

    /// The point at `index`.
    #[inline]
    pub fn get(&self, index: u32) -> DVec3 {
        self.read(self.format, index)
    }

    /// All of them, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = DVec3> {
        (0..self.count as u32).map(|index| self.get(index))
    }

    /// All points as a slice of `P`, if they are aligned, have this `format`, and have nothing between.
    #[inline(always)]
    fn as_slice<P: Pod>(&self, format: Format) -> Option<&'a [P]> {
        let is_packed = self.format == format && self.bytes.len() == self.count * size_of::<P>();
        bytemuck::try_cast_slice(self.bytes).ok().filter(|_| is_packed)
    }

    /// Appends all of them to `positions`, which has room.
    #[inline(always)]
    pub(crate) fn append_to(&self, positions: &mut Vec<DVec3>) {
        match self.as_slice(Format::Double3) {
            Some(points) => positions.extend_from_slice(points),
            None => with_reader!(*self, read => positions.extend((0..self.count as u32).map(read))),
        }
    }

    /// Those from `first` on, but no more than `most`.
    pub(crate) fn part(&self, first: usize, most: usize) -> Self {
        let count = most.min(self.count - first);
        let end = self.bytes.len().min((first + count) * self.stride);
        Self { bytes: &self.bytes[first * self.stride..end], count, ..*self }
    }

    /// Packs them into `bytes` in `format`, which is their own or that without z.
    pub(crate) fn write_as(&self, format: Format, bytes: &mut [u8]) {
        fn write<const SIZE: usize>(points: &Points, bytes: &mut [u8]) {
            let places = bytes.as_chunks_mut::<SIZE>().0[..points.count].iter_mut();
            for (place, point) in places.zip(points.bytes.chunks(points.stride)) {
                place.copy_from_slice(&point[..SIZE]);
            }
        }
        match format {
            _ if self.stride == format.size() => {
                bytes[..self.bytes.len()].copy_from_slice(self.bytes)
            }
            Format::Float2 => write::<8>(self, bytes),
            Format::Float3 => write::<12>(self, bytes),
            Format::Double2 => write::<16>(self, bytes),
            Format::Double3 => write::<24>(self, bytes),
        }
    }

    /// Whether the point at `index` is finite, by the same test as [`survey`](Self::survey).
    pub(crate) fn is_finite(&self, index: u32) -> bool {
        Survey::of(std::iter::once(self.get(index))).is_some()
    }

    /// What one pass over them tells, or `None` if a coordinate is not finite.
    #[inline(always)]
    pub(crate) fn survey(self) -> Option<Survey> {
        #[inline(never)]
        fn of_any(points: Points) -> Option<Survey> {
            if let Some(points) = points.as_slice(Format::Double2) {
                return of_many(points, |point: DVec2| point.extend(0.0));
            }
            if let Some(points) = points.as_slice(Format::Float3) {
                return of_many(points, |point: Vec3| point.as_dvec3());
            }
            with_reader!(points, read => Survey::of((0..points.count as u32).map(read)))
        }
        #[inline(never)]
        fn of_many<P: Copy>(points: &[P], widen: impl Fn(P) -> DVec3) -> Option<Survey> {
            dispatch!(vector_level(), _simd => Survey::of(points.iter().map(|&point| widen(point))))
        }
        match self.as_slice(Format::Double3) {
            // For fewer points, choosing vector instructions costs more than it saves.
            Some(points) if self.count > 5 => of_many(points, |point| point),
            Some(points) => Survey::of(points.iter().copied()),
            None => of_any(self),
        }
    }
}

/// What is known of some finite points as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Survey {
    /// The largest magnitude of a coordinate, cut to 20 bits.
    pub magnitude: f64,
    /// Whether every z is 0, so that every polygon is flat.
    pub is_level: bool,
    /// Whether, besides, no z is -0, so that z need not be stored.
    pub is_z_blank: bool,
}

impl Survey {
    /// That of no points.
    pub const EMPTY: Self = Self { magnitude: 0.0, is_level: true, is_z_blank: true };

    #[inline(always)]
    fn of(points: impl Iterator<Item = DVec3>) -> Option<Self> {
        // Without their signs, the bits of floats order them by size, NaN above all, in any
        // floating-point mode.
        let (top, heights) = points.fold((0, 0), |(top, heights): (u64, u64), point| {
            let [x, y, z] =
                [point.x.to_bits() << 1, point.y.to_bits() << 1, point.z.to_bits() << 1];
            (top.max(x.max(y).max(z)), heights | point.z.to_bits())
        });
        // Cutting must not turn the smallest denormals into 0, or they would not be scaled up.
        let magnitude = f64::from_bits((top >> 33 << 32).max(top.min(1)));
        let survey = Self { magnitude, is_level: heights << 1 == 0, is_z_blank: heights == 0 };
        (top >> 33 < 0x7ff0_0000).then_some(survey)
    }

    /// That of both sets of points together.
    pub fn and(self, other: Self) -> Self {
        Self {
            magnitude: f64::from_bits(self.magnitude.to_bits().max(other.magnitude.to_bits())),
            is_level: self.is_level && other.is_level,
            is_z_blank: self.is_z_blank && other.is_z_blank,
        }
    }
}

macro_rules! points_from {
    ($($point:ty => $format:ident),*) => {$(
        impl<'a> From<&'a [$point]> for Points<'a> {
            #[inline]
            fn from(points: &'a [$point]) -> Self {
                let (bytes, stride) = (bytemuck::cast_slice(points), size_of::<$point>());
                Self { bytes, format: Format::$format, stride, count: points.len() }
            }
        }
    )*};
}
points_from!(
    [f32; 2] => Float2, [f32; 3] => Float3, [f64; 2] => Double2, [f64; 3] => Double3,
    Vec2 => Float2, Vec3 => Float3, DVec2 => Double2, DVec3 => Double3
);
