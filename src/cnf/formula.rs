//! Clauses over bits, and the gates that define one bit from others.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A Boolean variable or its negation. Variable 0 is always true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

impl Bit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn new(variable: usize, negated: bool) -> Self {
        Self((variable as u32) << 1 | u32::from(negated))
    }

    /// The bit with this [`Self::index`].
    #[inline]
    pub fn at(index: u32) -> Self {
        Self(index)
    }

    pub fn constant(truth: bool) -> Self {
        Self::new(0, !truth)
    }

    pub fn variable(self) -> usize {
        self.index() >> 1
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// A position in a table that has an entry for each variable and each negation.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[must_use]
    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Default)]
pub struct Clauses {
    bits: Vec<Bit>,
    ends: Vec<usize>,
}

impl Clauses {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Bit]> + Clone {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.bits[start..end])
    }
}

type Inputs = SmallVec<[Bit; 4]>;

/// Up to this many bits are kept apart by a clause for each pair.
const PAIRWISE: usize = 12;

/// A formula under construction. Bits that a unit clause has settled are folded out of all that comes later, and
/// equal gates are made once.
#[derive(Clone)]
pub struct Formula {
    pub clauses: Clauses,
    settled: Vec<Option<bool>>,
    conjunctions: FxHashMap<Inputs, Bit>,
    parities: FxHashMap<(Bit, Bit), Bit>,
}

impl Formula {
    pub fn new() -> Self {
        Self {
            clauses: Clauses { bits: vec![Bit::TRUE], ends: vec![1] },
            settled: vec![Some(true)],
            conjunctions: FxHashMap::default(),
            parities: FxHashMap::default(),
        }
    }

    pub fn variables(&self) -> usize {
        self.settled.len()
    }

    /// The variables, the clauses and the bits in those, all counted together.
    pub fn size(&self) -> usize {
        self.variables() + self.clauses.len() + self.clauses.bits.len()
    }

    /// Removes the clauses so far, and forgets their gates. The variables stay.
    pub fn take_clauses(&mut self) -> Clauses {
        self.conjunctions = FxHashMap::default();
        self.parities = FxHashMap::default();
        std::mem::take(&mut self.clauses)
    }

    /// Leaves the variables up to this many to someone else.
    pub fn skip_to(&mut self, variables: usize) {
        self.settled.resize(variables.max(self.variables()), None);
    }

    pub fn fresh(&mut self) -> Bit {
        self.settled.push(None);
        Bit::new(self.settled.len() - 1, false)
    }

    /// A new bit that is false unless the guard holds, so that it has one value even where its rule is off.
    pub fn fresh_under(&mut self, guard: Bit) -> Bit {
        let bit = self.fresh();
        self.implies(bit, guard);
        bit
    }

    /// The constant that the bit is known to equal, or else the bit.
    pub fn fold(&self, bit: Bit) -> Bit {
        self.settled[bit.variable()].map_or(bit, |truth| Bit::constant(truth != bit.is_negated()))
    }

    pub fn clause(&mut self, bits: impl IntoIterator<Item = Bit>) {
        let start = self.clauses.bits.len();
        for bit in bits {
            match self.fold(bit) {
                Bit::TRUE => return self.clauses.bits.truncate(start),
                Bit::FALSE => {}
                bit => self.clauses.bits.push(bit),
            }
        }
        match self.clauses.bits[start..] {
            [] => self.clauses.bits.push(Bit::FALSE),
            [unit] => self.settled[unit.variable()] = Some(!unit.is_negated()),
            _ => {}
        }
        self.clauses.ends.push(self.clauses.bits.len());
    }

    /// When the guard holds, so does one of the bits.
    pub fn some(&mut self, guard: Bit, bits: impl IntoIterator<Item = Bit>) {
        self.clause(bits.into_iter().chain([!guard]));
    }

    pub fn implies(&mut self, cause: Bit, effect: Bit) {
        self.clause([!cause, effect]);
    }

    /// When the guard holds, at most one of the bits does. Many bits are set out in a square, of which at most one
    /// row and one column are in use (Chen's product encoding).
    pub fn at_most_one(&mut self, guard: Bit, bits: &[Bit]) {
        let bits: Vec<Bit> = bits.iter().map(|&bit| self.fold(bit)).filter(|&bit| bit != Bit::FALSE).collect();
        if let Some(chosen) = bits.iter().position(|&bit| bit == Bit::TRUE) {
            for &other in bits[..chosen].iter().chain(&bits[chosen + 1..]) {
                self.implies(guard, !other);
            }
        } else if bits.len() <= PAIRWISE {
            for (at, &a) in bits.iter().enumerate() {
                for &b in &bits[..at] {
                    self.clause([!a, !b, !guard]);
                }
            }
        } else {
            let width = bits.len().isqrt();
            let rows: Vec<Bit> = bits.chunks(width).map(|row| self.or(row.iter().copied())).collect();
            let columns: Vec<Bit> = (0..width).map(|at| self.or(bits[at..].iter().copied().step_by(width))).collect();
            self.at_most_one(guard, &rows);
            self.at_most_one(guard, &columns);
        }
    }

    pub fn and(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut inputs: Inputs = bits.into_iter().map(|bit| self.fold(bit)).filter(|&bit| bit != Bit::TRUE).collect();
        inputs.sort_unstable();
        inputs.dedup();
        if inputs.first() == Some(&Bit::FALSE) || inputs.windows(2).any(|pair| pair[0] == !pair[1]) {
            return Bit::FALSE;
        }
        if inputs.len() <= 1 {
            return inputs.first().copied().unwrap_or(Bit::TRUE);
        }
        if let Some(&gate) = self.conjunctions.get(&inputs) {
            return gate;
        }
        let gate = self.fresh();
        for &input in &inputs {
            self.implies(gate, input);
        }
        self.some(!gate, inputs.iter().map(|&input| !input));
        self.conjunctions.insert(inputs, gate);
        gate
    }

    pub fn or(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.and(bits.into_iter().map(|bit| !bit))
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let (a, b) = (self.fold(a), self.fold(b));
        let negate = a.is_negated() != b.is_negated();
        let (a, b) = (Bit::new(a.min(b).variable(), false), Bit::new(a.max(b).variable(), false));
        let gate = if a == b {
            Bit::FALSE
        } else if a == Bit::TRUE {
            !b
        } else if let Some(&gate) = self.parities.get(&(a, b)) {
            gate
        } else {
            let gate = self.fresh();
            self.equate(gate, a, !b);
            self.equate(!gate, a, b);
            self.parities.insert((a, b), gate);
            gate
        };
        gate.negated_if(negate)
    }

    /// Whether at least two of the bits hold.
    pub fn several(&mut self, bits: &[Bit]) -> Bit {
        let (mut earlier, mut seconds) = (Bit::FALSE, vec![]);
        for &bit in bits {
            seconds.push(self.and([earlier, bit]));
            earlier = self.or([earlier, bit]);
        }
        self.or(seconds)
    }

    /// Whether at least two of the three hold.
    pub fn majority(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        let gate = self.fresh();
        for (x, y) in [(a, b), (a, c), (b, c)] {
            self.clause([!x, !y, gate]);
            self.clause([x, y, !gate]);
        }
        gate
    }

    /// When the guard holds, the two bits are equal.
    pub fn equate(&mut self, guard: Bit, a: Bit, b: Bit) {
        self.clause([!a, b, !guard]);
        self.clause([a, !b, !guard]);
    }
}
