//! Exact sums and products of doubles, as Shewchuk's floating-point expansions. Slow, so a last resort.

use smallvec::SmallVec;

use super::double_double::DoubleDouble;

/// A sum of parts that do not overlap, smallest first.
#[derive(Clone, Default)]
pub(super) struct Expansion(SmallVec<[f64; 16]>);

impl Expansion {
    pub fn of(terms: &[f64]) -> Self {
        let mut sum = Self::default();
        terms.iter().for_each(|&term| sum.add(term));
        sum
    }

    fn add(&mut self, mut carried: f64) {
        self.0.retain_mut(|part| {
            DoubleDouble { high: carried, low: *part } = DoubleDouble::sum(carried, *part);
            *part != 0.0
        });
        self.0.push(carried);
    }

    /// Adds the product of the sums of `these` and of `those`.
    pub fn plus_product(mut self, these: &[f64], those: &[f64]) -> Self {
        for (&a, &b) in these.iter().flat_map(|a| those.iter().map(move |b| (a, b))) {
            let DoubleDouble { high, low } = DoubleDouble::product(a, b);
            self.add(low);
            self.add(high);
        }
        self
    }

    pub fn parts(&self) -> &[f64] {
        &self.0
    }

    /// Its value, rounded, with the right sign.
    pub fn value(&self) -> f64 {
        self.0.iter().sum()
    }
}
