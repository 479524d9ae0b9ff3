//! Bit fields in a key of several words.

#[derive(Clone, Copy, Default)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    mask: u64,
}

impl Field {
    #[inline]
    pub fn read(self, key: &[u64]) -> usize {
        (key[self.word] >> self.shift & self.mask) as usize
    }

    /// The bits of its word that it takes.
    pub fn in_place(self) -> u64 {
        self.mask << self.shift
    }
}

/// Which bits of a key are taken.
#[derive(Clone)]
pub struct Bits(Vec<u64>);

impl Default for Bits {
    fn default() -> Self {
        Self(vec![0])
    }
}

impl Bits {
    /// The first free field of this width, which is less than 64.
    pub fn take(&mut self, width: u32) -> Field {
        let mask = (1 << width) - 1;
        let mut fields =
            (0..self.0.len()).flat_map(|word| (0..=64 - width).map(move |shift| Field { word, shift, mask }));
        let free = fields.find(|field| self.0[field.word] & field.in_place() == 0);
        let field = free.unwrap_or(Field { word: self.0.len(), shift: 0, mask });
        self.0.resize(self.0.len().max(field.word + 1), 0);
        self.0[field.word] |= field.in_place();
        field
    }

    /// Takes whole words at the end, and gives the first.
    pub fn take_words(&mut self, count: usize) -> usize {
        self.0.resize(self.0.len() + count, u64::MAX);
        self.0.len() - count
    }

    pub fn release(&mut self, word: usize, bits: u64) {
        if bits != 0 {
            self.0[word] &= !bits;
        }
        while self.0.len() > 1 && self.0.last() == Some(&0) {
            self.0.pop();
        }
    }

    /// At least one.
    pub fn words(&self) -> &[u64] {
        &self.0
    }
}
