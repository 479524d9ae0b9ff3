//! Params and clues that are given as data.

use super::fitting::{holds, picture, with_members};
use super::input::Input;
use super::setup::{Setup, Target};
use super::{Data, Error, Spec};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::explain;
use crate::program::GlobalId;
use crate::stop::Stop;
use crate::value::{Failure, Value};

impl Spec {
    /// Replaces a param by a value, of which nothing is read as source. A param that is a text takes a text, or the rows
    /// of a picture. A text that names a member of an enum stands for it, unless the default has texts and no such members.
    ///
    /// # Errors
    /// If there is no such param, or it cannot take the value. Other mistakes are reported by the calls that solve.
    pub fn set_value(&mut self, param: &str, value: &Data) -> Result<(), Error> {
        let target = self.setup.param(param).map_err(|mistake| self.error(mistake))?;
        self.give_data(target, param, value)
    }

    /// As [`Self::set_clues`], which takes a [`Data::Text`]. A map takes its rows, a flat list or a map. In a list with
    /// no blank, 0 is an empty cell unless it is a value. A param takes what [`Self::set_value`] does, and a move puzzle
    /// a map from its states' names.
    ///
    /// ```
    /// use puzzlec::{Data, Spec, Which};
    ///
    /// let mut spec = Spec::new("mine", "var g[1..3] in 1..3 distinct")?;
    /// spec.set_clue_values(None, &Data::List(vec![Data::Blank, Data::Integer(3), Data::Blank]))?;
    /// assert_eq!(spec.count(Which::default())?, 2.into());
    /// # Ok::<(), puzzlec::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::set_clues`] and [`Self::set_value`].
    pub fn set_clue_values(&mut self, name: Option<&str>, clues: &Data) -> Result<(), Error> {
        self.set_clue_values_from(name, "clues", clues)
    }

    /// Messages call the clues `label`.
    pub(super) fn set_clue_values_from(&mut self, name: Option<&str>, label: &str, clues: &Data) -> Result<(), Error> {
        if let Data::Text(text) = clues {
            return self.set_clues_from(name, Input::file(label, text));
        }
        if let (Data::Map(pairs), None) = (clues, name)
            && pairs.iter().any(|(key, _)| matches!(key, Data::Text(key) if self.setup.state_called(key).is_ok()))
        {
            return pairs.iter().try_for_each(|(key, start)| {
                let name = key.value().map(|key| key.to_string()).unwrap_or_default();
                self.give_data(self.setup.state_called(&name).map_err(|mistake| self.error(mistake))?, label, start)
            });
        }
        let target = self.setup.clue_target(name).map_err(|mistake| self.error(mistake))?;
        self.give_data(target, label, clues)
    }

    fn give_data(&mut self, target: Target, label: &str, data: &Data) -> Result<(), Error> {
        self.setup = self.attempt_on_copy(|spec| {
            let value = data.value().map_err(|failure| match failure {
                Failure::Mistake(why) | Failure::Undefined(why) => {
                    explain(why, Span::of(spec.setup.sources.add(label, ""), 0..0))
                }
                Failure::Abandoned => unreachable!("nothing is evaluated"),
            })?;
            spec.setup.give_value(target, label, value, &spec.stop)?;
            spec.setup.drop_unused_sources(&spec.own_sources);
            Ok(spec.setup.clone())
        })?;
        Ok(())
    }
}

impl Setup {
    fn give_value(&mut self, target: Target, label: &str, value: Value, stop: &Stop) -> Result<(), Halt> {
        let (target, value) = match (target, self.unnamed_state()) {
            (Target::Param(param), _) => (target, self.for_param(param, value, stop)?),
            (Target::Start(_), Some(state)) => (Target::State(state), value),
            (Target::Start(_), None) => {
                let mistake = Diagnostic::error("this spec has several states, so a start must name them");
                return Err(mistake.help("give a map from the name of each state to its start").into());
            }
            _ => (target, value),
        };
        // A param that is a text is taken from its source.
        let printed = if let Target::Param(_) = target { value.to_string() } else { format!("{value:?}") };
        let file = self.sources.add(label, &printed);
        self.replace_by_value(target, file, value);
        Ok(())
    }

    fn for_param(&self, param: GlobalId, value: Value, stop: &Stop) -> Result<Value, Halt> {
        let (default, form) = match self.restoring(Target::Param(param)).preview(param, stop) {
            Err(Halt::Mistake(_)) => (self.default_text(param).map_or(Value::Blank, Value::text), None),
            preview => preview?,
        };
        if let Value::Text(_) = default {
            let name = &self.program.globals[param as usize].name;
            return Ok(if let Value::Text(_) = value { value } else { picture(name, &value, form.as_ref())?.into() });
        }
        let has_texts = holds(&default, &|part| matches!(part, Value::Text(_)));
        Ok(with_members(&value, &self.program, &|member| {
            !has_texts || holds(&default, &|part| matches!(part, Value::Member(own) if own.of.rank == member.of.rank))
        }))
    }
}
