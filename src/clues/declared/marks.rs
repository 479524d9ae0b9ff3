//! The values that a clue may have.

use crate::value::{Value, equal};

pub enum Marks {
    Listed(Vec<Value>),
    /// From the first to the second, which is `i64::MAX` if there is no end.
    Integers(i64, i64),
    /// Any word, as the name of a room.
    Names,
    Either(Vec<Marks>),
    /// A tuple, written as its parts one after another.
    Parts(Vec<Marks>),
    /// A list of any length, written as its items one after another.
    Lists(Box<Marks>),
}

impl Marks {
    pub fn has(&self, value: &Value) -> bool {
        self.misfit(value).is_none()
    }

    /// For a value that is none of these, the way down to the item at fault, and what should have been there.
    pub fn misfit(&self, value: &Value) -> Option<(Vec<usize>, Value, &Self)> {
        let is_list = value.is_sequence() && !matches!(value, Value::Text(_));
        let within = |position: usize, (path, item, wanted): (Vec<usize>, _, _)| {
            ([&[position], &path[..]].concat(), item, wanted)
        };
        let fits = match self {
            Self::Listed(values) => values.iter().any(|own| own.kind() == value.kind() && equal(own, value)),
            Self::Integers(min, max) => matches!(value, Value::Int(number) if (min..=max).contains(&number)),
            Self::Names => !matches!(value, Value::Blank),
            Self::Either(choices) => {
                let misfits = choices.iter().map(|choice| choice.misfit(value)).collect::<Option<Vec<_>>>()?;
                return misfits.into_iter().find(|misfit| !misfit.0.is_empty()).or(Some((vec![], value.clone(), self)));
            }
            Self::Parts(parts) if is_list && value.len() == parts.len() => {
                let mut items = parts.iter().zip(value.iter()).enumerate();
                return items.find_map(|(position, (part, item))| Some(within(position, part.misfit(&item)?)));
            }
            Self::Lists(items) if is_list => {
                return value
                    .iter()
                    .enumerate()
                    .find_map(|(position, item)| Some(within(position, items.misfit(&item)?)));
            }
            Self::Parts(_) | Self::Lists(_) => false,
        };
        (!fits).then(|| (vec![], value.clone(), self))
    }

    /// Every value that is listed, at any depth.
    pub fn listed(&self) -> Vec<&Value> {
        match self {
            Self::Listed(values) => values.iter().collect(),
            Self::Integers(..) | Self::Names => vec![],
            Self::Either(inner) | Self::Parts(inner) => inner.iter().flat_map(Self::listed).collect(),
            Self::Lists(items) => items.listed(),
        }
    }

    /// For a message. `show` writes a listed value.
    pub fn describe(&self, show: &dyn Fn(&Value) -> String) -> String {
        const SHOWN: usize = 16;
        let each = |inner: &[Self]| inner.iter().map(|marks| marks.describe(show)).collect::<Vec<_>>();
        match self {
            Self::Listed(values) if values.len() > SHOWN => {
                format!("one from {} to {}", show(&values[0]), show(&values[values.len() - 1]))
            }
            Self::Listed(values) => values.iter().map(show).collect::<Vec<_>>().join(" "),
            Self::Integers(min, i64::MAX) => format!("a number from {min} up"),
            Self::Integers(min, max) => format!("{min} to {max}"),
            Self::Names => "a name of one word".into(),
            Self::Either(choices) => each(choices).join(", or "),
            Self::Parts(parts) => format!("({})", each(parts).join("; then ")),
            Self::Lists(items) => format!("a list of ({})", items.describe(show)),
        }
    }
}
