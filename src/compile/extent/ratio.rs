//! Ratios of polynomials.

use super::polynomial::Polynomial;

#[derive(Clone)]
pub struct Ratio {
    pub over: Polynomial,
    /// It is positive.
    pub under: Polynomial,
}

impl From<Polynomial> for Ratio {
    fn from(over: Polynomial) -> Self {
        Self { over, under: Polynomial::constant(1) }
    }
}

impl Ratio {
    pub fn plus(self, other: &Self) -> Option<Self> {
        if self.under == other.under {
            return Some(Self { over: self.over.plus(&other.over), ..self });
        }
        let over = self.over.times(&other.under)?.plus(&other.over.times(&self.under)?);
        Some(Self { over, under: self.under.times(&other.under)? })
    }

    pub fn minus(self, other: &Self) -> Option<Self> {
        self.plus(&Self { over: other.over.negated(), under: other.under.clone() })
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        Some(Self { over: self.over.times(&other.over)?, under: self.under.times(&other.under)? })
    }
}
