//! The one place that picks which vector instructions to use.

use fearless_simd::Level;

/// The widest vector instructions that this processor has. Results never depend on the choice.
#[inline]
pub fn vector_level() -> Level {
    Level::new()
}
