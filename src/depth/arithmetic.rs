//! What a projection is worked out with, so that the C interface can bring arithmetic of its own.

use std::ops::{Add, Div, Mul, Sub};

use glam::Vec3;

/// A floating-point number.
pub trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>> Number for T {}

/// Numbers that give the same bits as `f32` and `f64` do in the default floating-point mode.
pub trait Arithmetic: Copy {
    type Single: Number + Into<f32>;
    type Double: Number;

    fn single(self, value: f32) -> Self::Single;
    fn widen(self, value: f32) -> Self::Double;
    fn narrow(self, value: Self::Double) -> f32;

    #[inline(always)]
    fn vector(self, Vec3 { x, y, z }: Vec3) -> Vector<Self::Single> {
        Vector(self.single(x), self.single(y), self.single(z))
    }

    #[inline(always)]
    fn wide_vector(self, Vec3 { x, y, z }: Vec3) -> Vector<Self::Double> {
        Vector(self.widen(x), self.widen(y), self.widen(z))
    }
}

/// `f32` and `f64` themselves.
#[derive(Clone, Copy)]
pub struct Ordinary;

impl Arithmetic for Ordinary {
    type Single = f32;
    type Double = f64;

    #[inline(always)]
    fn single(self, value: f32) -> f32 {
        value
    }

    #[inline(always)]
    fn widen(self, value: f32) -> f64 {
        value.into()
    }

    #[inline(always)]
    fn narrow(self, value: f64) -> f32 {
        value as f32
    }
}

#[derive(Clone, Copy)]
pub struct Vector<T>(T, T, T);

impl<T: Number> Vector<T> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    #[inline(always)]
    pub fn cross(self, Self(x, y, z): Self) -> Self {
        Self(self.1 * z - self.2 * y, self.2 * x - self.0 * z, self.0 * y - self.1 * x)
    }
}

impl<T: Into<f32>> Vector<T> {
    #[inline(always)]
    pub fn into_vec3(self) -> Vec3 {
        Vec3::new(self.0.into(), self.1.into(), self.2.into())
    }
}

impl<T: Number> Add for Vector<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl<T: Number> Sub for Vector<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

impl<T: Number> Mul<T> for Vector<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self(self.0 * factor, self.1 * factor, self.2 * factor)
    }
}
