//! Exact sums and products of doubles, as Shewchuk's floating-point expansions. Slow, so a last resort.

use smallvec::SmallVec;

use super::double_double::DoubleDouble;

/// A sum of parts that do not overlap, smallest first.
///
/// Spilling to the heap would abort if memory had run out, so there is room for several times the
/// parts that the predicates make.
#[derive(Default)]
pub(super) struct Expansion(SmallVec<[f64; 256]>);

impl Expansion {
    /// Shewchuk's grow-expansion, which drops parts that are zero.
    fn add(&mut self, mut carried: f64) {
        if carried == 0.0 {
            return;
        }
        self.0.retain_mut(|part| {
            DoubleDouble { high: carried, low: *part } = DoubleDouble::sum(carried, *part);
            *part != 0.0
        });
        self.0.push(carried);
    }

    /// Adds the product of the sums of `these` and of `those`.
    pub fn add_product(&mut self, these: &[f64], those: &[f64]) {
        for &a in these.iter().filter(|&&a| a != 0.0) {
            for &b in those.iter().filter(|&&b| b != 0.0) {
                let DoubleDouble { high, low } = DoubleDouble::product(a, b);
                self.add(low);
                self.add(high);
            }
        }
    }

    /// The doubles that it is the exact sum of.
    pub fn parts(&self) -> &[f64] {
        &self.0
    }

    /// Its value, rounded, with the right sign.
    pub fn value(&self) -> f64 {
        self.0.iter().sum()
    }
}
