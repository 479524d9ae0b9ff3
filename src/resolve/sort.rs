//! What is known of a global from its declaration alone.

use crate::program::{Definition, Kind, Role};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Unknown(Role),
    MapOfUnknowns(Role),
    Param,
    Function,
    /// Plainly a number.
    Number,
    /// Plainly a list or a map.
    Sequence,
    Other,
}

impl Sort {
    pub fn of(definition: &Definition) -> Self {
        match definition {
            Definition::Unknowns(declaration) if declaration.keys.is_empty() => Self::Unknown(declaration.role),
            Definition::Unknowns(declaration) => Self::MapOfUnknowns(declaration.role),
            Definition::Param(_) => Self::Param,
            Definition::Def(_) => Self::Function,
            Definition::Constant(Value::List(_)) => Self::Sequence,
            Definition::Constant(_) | Definition::Clue => Self::Other,
            Definition::Let(body) => match body.expr.kind {
                Kind::Constant(Value::Int(_)) => Self::Number,
                Kind::List(_) | Kind::ListOf(..) | Kind::Map(_) | Kind::MapOf(..) | Kind::Range { .. } => {
                    Self::Sequence
                }
                _ => Self::Other,
            },
        }
    }

    pub fn role(self) -> Option<Role> {
        if let Self::Unknown(role) | Self::MapOfUnknowns(role) = self { Some(role) } else { None }
    }
}
