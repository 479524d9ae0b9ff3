//! What compiled code may know of a built-in, so as to call it without building its arguments as values.
//!
//! A kernel covers calls with only the required arguments. Where it gives `None`, or the arguments are not of its
//! kind, the entry's own function runs.

use std::cmp::Ordering;

pub type Step = fn(i64, i64) -> Option<i64>;

#[derive(Clone, Copy)]
pub enum Kernel {
    None,
    Integer(fn(i64) -> Option<i64>),
    /// It is false for fractions and reals.
    Test(fn(i64) -> bool),
    Relation(fn(i64, i64) -> bool),
    /// A function of a real, which is not finite where it is undefined. It may take the nearest to an exact number too.
    Real {
        function: fn(f64) -> f64,
        takes_exact: bool,
    },
    /// A left fold: its result on some first items can stand in for them, so a long sequence need not be held.
    Fold(Fold),
    /// One integer from a list of them.
    Total(fn(&[i64]) -> Option<i64>),
    /// A test of a list of integers. Like the next, it only compares them, and so serves for the characters of a text too.
    Pattern(fn(&[i64]) -> bool),
    /// A list of integers from another.
    Rearrange(fn(&mut Vec<i64>)),
    /// Appends the list that an integer gives. If `takes_lists`, a list gives those of its items in turn.
    Expand {
        append: fn(i64, &mut Vec<i64>) -> Option<()>,
        takes_lists: bool,
    },
    Arrange(Arrangement),
    /// The text of a value.
    Text,
    /// The keys whose items equal an integer or a truth. It covers the optional argument too.
    Places,
    // The rest look only at how a sequence is laid out.
    Length,
    Keys,
    Items,
    First,
    Last,
    Get,
    Count,
    Reverse,
    List,
    Tuple,
}

impl Kernel {
    /// Whether it takes or gives a list of integers.
    pub fn is_on_lists(self) -> bool {
        matches!(self, Self::Fold(_) | Self::Total(_) | Self::Pattern(_) | Self::Rearrange(_) | Self::Expand { .. })
    }
}

#[derive(Clone, Copy)]
pub enum Fold {
    Sum,
    /// From this integer.
    From(i64, Step),
    /// From the first item.
    Choice(Step),
}

impl Fold {
    pub fn step(self) -> Step {
        match self {
            Self::Sum => i64::checked_add,
            Self::From(_, step) | Self::Choice(step) => step,
        }
    }

    pub fn of(self, items: &[i64]) -> Option<i64> {
        let (first, rest) = match self {
            Self::Sum => return items.iter().try_fold(0, |total: i64, &item| total.checked_add(item)),
            Self::From(first, _) => (first, items),
            Self::Choice(_) => (*items.first()?, &items[1..]),
        };
        let step = self.step();
        rest.iter().try_fold(first, |total, &item| step(total, item))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    Pairs,
    Combinations,
    Permutations,
}

/// What a built-in does with a function that is its second argument. It calls that once on each item, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callback {
    None,
    /// It needs all the results.
    Each,
    /// It gives the first item whose result no other beats in this direction.
    Best(Ordering),
    /// It counts the results that are true.
    Count,
}
