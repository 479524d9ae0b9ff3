//! The unknowns of a puzzle, and their values in a solution.

use super::{Composite, Puzzle, Scheme};
use crate::program::Role;
use crate::value::{Domain, Value};
use std::cmp::Ordering;

pub struct Unknown {
    pub group: u32,
    pub key: Option<Value>,
    pub domain: Domain,
    pub nature: Nature,
}

pub enum Nature {
    Plain,
    /// Its domain has no upper end, though its codes stop with the 64-bit integers.
    Endless,
    Composite(Box<Composite>),
    /// A part of this composite.
    Part(u32),
}

impl Puzzle {
    /// Any number will do, as the compiler's symbols go on from the unknowns.
    #[inline]
    pub fn composite(&self, unknown: u32) -> Option<&Composite> {
        if let Nature::Composite(composite) = &self.unknowns.get(unknown as usize)?.nature {
            Some(composite)
        } else {
            None
        }
    }

    pub fn has_composites(&self) -> bool {
        self.groups.iter().any(|group| !group.parts.is_empty())
    }

    /// The unknowns whose codes spell this one's value: its parts, or else itself.
    pub fn spelling(&self, unknown: u32) -> std::ops::Range<u32> {
        self.composite(unknown).map_or(unknown..unknown + 1, |composite| composite.parts.clone())
    }

    /// The unknowns whose domains have no upper end.
    pub fn endless(&self) -> impl Iterator<Item = u32> + '_ {
        (0..).zip(&self.unknowns).filter(|it| matches!(it.1.nature, Nature::Endless)).map(|it| it.0)
    }

    /// What one code means, for an unknown that is no composite.
    pub fn decode(&self, unknown: u32, code: i64) -> Value {
        let own = &self.unknowns[unknown as usize];
        if let Nature::Part(whole) = own.nature
            && let Some(Composite { layout, .. }) = self.composite(whole)
            && let Scheme::Slots(slots) = &layout.scheme
        {
            return slots.item(code, &layout.collection).unwrap_or(Value::Blank);
        }
        own.domain.coding.decode(code)
    }

    /// The value of any unknown in a solution or a state. It is `blank` for a composite whose parts spell nothing.
    pub fn value_in(&self, codes: &[i64], unknown: u32) -> Value {
        let Some(Composite { layout, parts, .. }) = self.composite(unknown) else {
            return self.decode(unknown, codes[unknown as usize]);
        };
        layout.read_all(&codes[parts.start as usize..parts.end as usize]).unwrap_or(Value::Blank)
    }

    /// Gives the code of an unknown that has a value, and those of any parts, unless that is outside its domain.
    #[inline]
    pub fn spell(&self, unknown: u32, value: &Value, mut give: impl FnMut(u32, i64)) -> Option<()> {
        let domain = &self.unknowns[unknown as usize].domain;
        let Some(Composite { layout, parts, .. }) = self.composite(unknown) else {
            return domain.code_of(value).map(|code| give(unknown, code));
        };
        parts.clone().zip(layout.spell(value)?).for_each(|(part, code)| give(part, code));
        give(unknown, domain.codes.min());
        Some(())
    }

    /// Changes the codes to give an unknown a value, unless that is outside its domain.
    pub fn assign(&self, codes: &mut [i64], unknown: u32, value: &Value) -> Option<()> {
        self.spell(unknown, value, |unknown, code| codes[unknown as usize] = code)
    }

    /// Whether the dictionary order of solutions' codes is that of their values.
    pub fn codes_ascend(&self) -> bool {
        let is_ordered = |unknown| self.composite(unknown).is_some_and(|composite| composite.layout.is_ordered());
        self.groups.iter().all(|group| group.parts.is_empty() || group.unknowns.clone().all(is_ordered))
    }

    /// What `--sort` orders a solution by, where its codes will not do.
    pub fn sort_key(&self, codes: &[i64]) -> Vec<Value> {
        let visible = self.groups.iter().filter(|group| group.role != Role::Hidden);
        visible.flat_map(|group| group.unknowns.clone()).map(|unknown| self.value_in(codes, unknown)).collect()
    }

    /// The order of `--sort`.
    pub fn order(&self, a: &[i64], b: &[i64]) -> Ordering {
        if self.codes_ascend() { a.cmp(b) } else { self.sort_key(a).cmp(&self.sort_key(b)) }
    }
}
