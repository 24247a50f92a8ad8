//! Arithmetic that needs no look at the floating-point mode.
//!
//! On AMD's processors, reading the mode takes longer than projecting a point. An AVX-512 instruction
//! can carry its own: round to nearest, and raise nothing. Only the flushing of denormals is left,
//! and one addition shows whether that is on.

use std::arch::asm;
use std::ops::{Add, Div, Mul, Sub};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::depth::arithmetic::Arithmetic;

/// Set by `detect`.
static IS_SUITED: AtomicBool = AtomicBool::new(false);

/// Looks at the processor. Until this has run, no `Modeless` can be had.
extern "C" fn detect() {
    // Of the makers of AVX-512, only AMD has SSE4a. Others may be slow to add denormals.
    let is_suited = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("sse4a");
    IS_SUITED.store(is_suited, Relaxed);
}

#[used]
#[unsafe(link_section = ".init_array")]
static AT_START: extern "C" fn() = detect;

/// Proof that the processor has the instructions, and that denormals are kept.
#[derive(Clone, Copy)]
pub struct Modeless(());

impl Modeless {
    #[inline(always)]
    pub fn new() -> Option<Self> {
        let tiny = Number(f32::from_bits(1));
        (IS_SUITED.load(Relaxed) && (tiny + tiny).0.to_bits() != 0).then_some(Self(()))
    }
}

/// A number that only a `Modeless` makes.
#[derive(Clone, Copy)]
pub struct Number<T>(T);

/// The result of an instruction with two operands, and a `rounding` of its own.
macro_rules! run {
    ($instruction:expr, $rounding:literal, $a:expr, $b:expr) => {{
        let result;
        // SAFETY: the processor has AVX-512, and this writes one register and nothing else.
        unsafe {
            asm!(
                concat!($instruction, " {}, {}, {}, {{", $rounding, "}}"),
                lateout(xmm_reg) result, in(xmm_reg) $a, in(xmm_reg) $b,
                options(nomem, nostack, preserves_flags),
            )
        };
        result
    }};
}

macro_rules! operators {
    ($type:ty, $suffix:literal, $($operator:ident $method:ident),*) => {$(
        impl $operator for Number<$type> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(run!(concat!("v", stringify!($method), $suffix), "rn-sae", self.0, other.0))
            }
        }
    )*};
}

operators!(f32, "ss", Add add, Sub sub, Mul mul, Div div);
operators!(f64, "sd", Add add, Sub sub, Mul mul, Div div);

impl From<Number<f32>> for f32 {
    #[inline(always)]
    fn from(number: Number<f32>) -> Self {
        number.0
    }
}

impl Arithmetic for Modeless {
    type Single = Number<f32>;
    type Double = Number<f64>;

    #[inline(always)]
    fn single(self, value: f32) -> Number<f32> {
        Number(value)
    }

    #[inline(always)]
    fn widen(self, value: f32) -> Number<f64> {
        Number(run!("vcvtss2sd", "sae", value, value))
    }

    #[inline(always)]
    fn narrow(self, Number(value): Number<f64>) -> f32 {
        run!("vcvtsd2ss", "rn-sae", value, value)
    }
}
