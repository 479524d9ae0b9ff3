//! What a domain was made from. A text that it lacks is no slip if other params would put it there.

use super::spread::Spread;
use crate::eval::{Evaluator, Puzzle};
use crate::program::{Definition, Expr, GlobalId, Kind};
use crate::value::{Value, contains};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Origin {
    has_params: bool,
    has_replaced_params: bool,
    /// The texts that are written in the declaration, and in all that it names.
    texts: Vec<Value>,
    of_characters: bool,
}

impl Origin {
    pub fn of(spread: &Spread, puzzle: &Puzzle) -> Self {
        let unknowns = || spread.unknowns.iter().map(|&unknown| &puzzle.unknowns[unknown as usize]);
        let of_characters =
            unknowns().all(|unknown| unknown.domain.values().all(|value| value.string().is_ok() && value.len() == 1));
        let mut origin = Self { of_characters, ..Self::default() };
        let mut pending: Vec<GlobalId> = unknowns().map(|it| puzzle.groups[it.group as usize].global).collect();
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                for source in origin.sources(id, puzzle) {
                    source.walk(&mut |part| match &part.kind {
                        Kind::Global(named) => pending.push(*named),
                        Kind::Constant(text @ Value::Text(_)) => origin.texts.push(text.clone()),
                        _ => {}
                    });
                }
            }
        }
        origin
    }

    /// The expressions that a global's value comes from. A param is noted.
    fn sources<'p>(&mut self, id: GlobalId, puzzle: &'p Puzzle) -> Vec<&'p Expr> {
        match &puzzle.program.globals[id as usize].definition {
            Definition::Param(default) => {
                self.has_params = true;
                let usual = Evaluator::new(puzzle, &[]).value(default).ok();
                self.has_replaced_params |= usual.as_ref() != puzzle.constant(id);
                vec![&default.expr]
            }
            Definition::Let(body) => vec![&body.expr],
            Definition::Def(def) => def.parts().collect(),
            Definition::Unknowns(declaration) => {
                let bound = declaration.keys.iter().filter(|axis| axis.0.is_some());
                bound.map(|axis| &axis.1).chain([&declaration.domain]).collect()
            }
            Definition::Clue => {
                self.has_params = true;
                self.has_replaced_params = true;
                vec![]
            }
            Definition::Constant(_) => vec![],
        }
    }

    pub fn may_change(&self) -> bool {
        self.has_params
    }

    pub fn might_allow(&self, text: &Value) -> bool {
        let names_it = |written: &Value| written == text || self.of_characters && contains(written, text);
        self.has_replaced_params || self.has_params && self.texts.iter().any(names_it)
    }
}
