//! The caller's points, read in place.

use bytemuck::pod_read_unaligned;
use fearless_simd::dispatch;
use glam::{DVec2, DVec3, Vec2, Vec3};

use super::Error;
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;
use crate::base::threads::Threads;

/// So many points stay in the cache between being copied and being checked.
const BATCH: usize = 1 << 9;

const POINTS_FOR_A_THREAD: usize = 1 << 16;

/// How one point is stored. Points of two numbers have z = 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Two `f32`.
    Float2,
    /// Three `f32`.
    Float3,
    /// Two `f64`.
    Double2,
    /// Three `f64`.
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

    /// The bytes of one point.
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

    /// The numbers of all points, if they are doubles with nothing between them.
    #[inline(always)]
    fn packed_doubles(&self) -> Option<&'a [f64]> {
        let is_packed = matches!(self.format, Format::Double2 | Format::Double3)
            && self.bytes.len() == self.count * self.format.size();
        bytemuck::try_cast_slice(self.bytes).ok().filter(|_| is_packed)
    }

    /// Appends all of them to `positions`, which has room.
    #[inline(always)]
    pub(crate) fn append_to(&self, positions: &mut Vec<DVec3>) {
        match self.packed_doubles() {
            Some(numbers) if self.format == Format::Double3 => {
                positions.extend_from_slice(bytemuck::cast_slice(numbers))
            }
            _ => with_reader!(*self, read => positions.extend((0..self.count as u32).map(read))),
        }
    }

    /// Those from `first` on, but no more than `most`.
    fn part(&self, first: usize, most: usize) -> Self {
        let count = most.min(self.count - first);
        let end = self.bytes.len().min((first + count) * self.stride);
        Self { bytes: &self.bytes[first * self.stride..end], count, ..*self }
    }

    /// Copies them into `positions`, which is empty, and returns their [`survey`](Self::survey). For
    /// doubles, that takes no floating-point arithmetic. If they are few, `more` items get room too.
    #[inline(always)]
    pub(crate) fn copy_into(
        self,
        positions: &mut Vec<DVec3>,
        more: usize,
        threads: Threads,
    ) -> Result<Option<Survey>, OutOfMemory> {
        if self.count > BATCH {
            return self.copy_in_batches(positions, threads);
        }
        positions.try_reserve_exact(self.count + more)?;
        self.append_to(positions);
        Ok(self.survey())
    }

    #[inline(never)]
    fn copy_in_batches(
        self,
        positions: &mut Vec<DVec3>,
        threads: Threads,
    ) -> Result<Option<Survey>, OutOfMemory> {
        let both = |one: Option<Survey>, other: Option<Survey>| Some(one?.and(other?));
        let threads = threads.for_work(self.count, POINTS_FOR_A_THREAD);
        if threads == Threads::ONE || self.count <= positions.capacity() {
            positions.try_reserve_exact(self.count)?;
            let surveys = (0..self.count).step_by(BATCH).map(|first| {
                self.part(first, BATCH).append_to(positions);
                Points::from(&positions[first..]).survey()
            });
            return Ok(surveys.reduce(both).flatten());
        }
        *positions = memory::zeroed(self.count)?;
        let share = self.count.div_ceil(threads.count());
        let surveys = threads.map(positions.chunks_mut(share).enumerate(), |(rank, places)| {
            let firsts = ((rank * share) as u32..).step_by(BATCH);
            let batches = places.chunks_mut(BATCH).zip(firsts).map(|(batch, first)| {
                let places = batch.iter_mut().zip(first..);
                with_reader!(self, read => places.for_each(|(point, index)| *point = read(index)));
                Points::from(&*batch).survey()
            });
            batches.reduce(both).flatten()
        });
        Ok(surveys.into_iter().reduce(both).flatten())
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
            with_reader!(points, read => Survey::of((0..points.count as u32).map(read)))
        }
        #[inline(never)]
        fn of_many<P: Copy>(points: &[P], widen: impl Fn(P) -> DVec3) -> Option<Survey> {
            dispatch!(vector_level(), _simd => Survey::of(points.iter().map(|&point| widen(point))))
        }
        match (self.packed_doubles(), self.format) {
            (Some(numbers), Format::Double2) => {
                of_many(bytemuck::cast_slice(numbers), |point: DVec2| point.extend(0.0))
            }
            // For fewer points, choosing vector instructions costs more than it saves.
            (Some(numbers), _) if self.count > 5 => {
                of_many(bytemuck::cast_slice(numbers), |point| point)
            }
            (Some(numbers), _) => Survey::of(bytemuck::cast_slice(numbers).iter().copied()),
            (None, _) => of_any(self),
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
}

impl Survey {
    #[inline(always)]
    fn of(points: impl Iterator<Item = DVec3>) -> Option<Self> {
        // Without their signs, the bits of floats order them by size, NaN above all, in any
        // floating-point mode.
        let (top, heights) = points.fold((0, 0), |(top, heights): (u64, u64), point| {
            let [x, y, z] =
                [point.x.to_bits() << 1, point.y.to_bits() << 1, point.z.to_bits() << 1];
            (top.max(x.max(y).max(z)), heights | z)
        });
        // Cutting must not turn the smallest denormals into 0, or they would not be scaled up.
        let magnitude = f64::from_bits((top >> 33 << 32).max(top.min(1)));
        (top >> 33 < 0x7ff0_0000).then_some(Self { magnitude, is_level: heights == 0 })
    }

    fn and(self, other: Self) -> Self {
        Self {
            magnitude: f64::from_bits(self.magnitude.to_bits().max(other.magnitude.to_bits())),
            is_level: self.is_level && other.is_level,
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
