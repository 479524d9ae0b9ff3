//! Files that replace the start of a move puzzle.

use super::clue_file::MapReader;
use super::setup::{Setup, Target, quoted};
use crate::clues::is_content;
use crate::clues::start::{check_preamble, named_parts};
use crate::diagnostic::{Diagnostic, Halt, Span, nearest};
use crate::eval::{Evaluator, Group, Puzzle};
use crate::program::{Declaration, Definition, GlobalId, Kind, Role};
use crate::resolve::{self, Place};
use crate::value::{Domain, Value, composed};

impl Setup {
    /// The states of a move puzzle, in order.
    pub(super) fn states(&self) -> impl Iterator<Item = (GlobalId, &Declaration)> {
        (0..).zip(&self.program.globals).filter_map(|(id, global)| match &global.definition {
            Definition::Unknowns(state) if state.role == Role::State => Some((id, state)),
            _ => None,
        })
    }

    /// Where a start goes that has no name: to the one text param that the states are worked out from, or else to them.
    pub(super) fn start_target(&self) -> Option<Target> {
        let starts = || self.states().filter_map(|(_, state)| state.start.as_ref());
        let is_a_start = |param| starts().any(|start| matches!(start.kind, Kind::Global(id) if id == param));
        let needed = self.program.needed(starts()).into_iter();
        let levels: Vec<_> = needed.filter(|&param| self.default_text(param).is_some() && !is_a_start(param)).collect();
        match levels[..] {
            [level] => Some(Target::Param(level)),
            _ => self.states().next().map(|(first, _)| Target::Start(first)),
        }
    }

    /// The state that a text is for if it names none: the only one, or else the only map.
    pub(super) fn unnamed_state(&self) -> Option<GlobalId> {
        let count = self.states().count();
        let mut candidates = self.states().filter(|(_, state)| count == 1 || !state.keys.is_empty());
        candidates.next().filter(|_| candidates.next().is_none()).map(|(id, _)| id)
    }

    /// How many times a text has a state's name and `=`.
    pub(super) fn states_named_in(&self, text: &str) -> usize {
        let is_state = |name: &str| self.states().any(|(id, _)| self.program.globals[id as usize].name == name);
        if self.program.moves.is_empty() {
            return 0;
        }
        named_parts(text).into_iter().filter(|(name, _)| is_state(&text[name.clone()])).count()
    }

    /// Replaces the start of each state that the file names.
    pub(super) fn give_named(&mut self, file: u32) -> Result<(), Diagnostic> {
        let source = self.sources.get(file).clone();
        let (text, parts, mut given) = (&*source.text, named_parts(&source.text), vec![]);
        let preamble = &text[..parts.first().map_or(0, |(name, _)| name.start)];
        check_preamble(preamble).map_err(|error| error.into_diagnostic(|bytes| Span::of(file, bytes)))?;
        for (name, value) in parts {
            let (place, name) = (Span::of(file, name.clone()), &text[name]);
            let state = self.state_called(name).map_err(|mistake| mistake.at(place))?;
            if given.contains(&state) {
                let mistake = Diagnostic::error(format!("`{name}` is given a second start here")).at(place);
                return Err(mistake.help("`--given` takes one start; for `--each`, put a line of `---` between them"));
            }
            given.push(state);
            // Spaces keep the value in its own columns, for messages.
            let before = &text[..value.start];
            let indent = " ".repeat(before.chars().rev().take_while(|&it| it != '\n').count());
            let line = source.first_line + before.matches('\n').count();
            let part = self.sources.add_part(&source.name, &(indent + text[value].trim_end()), line);
            self.replace_by_file(state, part);
        }
        Ok(())
    }

    /// Replaces the start of the state that a file with no names is for.
    pub(super) fn give_unnamed(&mut self, file: u32) -> Result<(), Diagnostic> {
        let Some(state) = self.unnamed_state() else {
            let states = self.named_states();
            return Err(Diagnostic::error(format!("this start could be for any of {}", quoted(&states)))
                .at(Span::of(file, 0..0))
                .help(format!(
                    "name each state in the file, as in `{} = …`; `generate` prints an example",
                    states[0].0
                )));
        };
        self.replace_by_file(Target::State(state), file);
        Ok(())
    }

    fn named_states(&self) -> Vec<(&str, Target)> {
        self.targets().filter(|(_, target)| matches!(target, Target::State(_))).collect()
    }

    pub(super) fn state_called(&self, name: &str) -> Result<Target, Diagnostic> {
        let states = self.named_states();
        states.iter().find(|state| state.0 == name).map(|state| state.1).ok_or_else(|| {
            let mistake = Diagnostic::error(format!("this spec has no state called `{name}`"));
            match nearest(name, states.iter().map(|state| state.0)) {
                Some(near) => mistake.help(format!("did you mean `{near}`?")),
                None => mistake.note(format!("it has {}", quoted(&states))),
            }
        })
    }

    /// The codes that a source gives to a state. For a map it is clue text, or else a list or a map as a spec has them.
    pub(super) fn read_start(&self, puzzle: &Puzzle, state: GlobalId, file: u32) -> Result<Vec<i64>, Halt> {
        let (group, text) = (puzzle.group(state), &*self.sources.get(file).text);
        let whole = Span::of(file, text.len() - text.trim_start().len()..text.len());
        let lines: Vec<&str> = text.lines().filter(|line| is_content(line)).map(str::trim).collect();
        if text.trim().is_empty() {
            return Err(Diagnostic::error(format!("there is no start for `{}` here", group.name)).at(whole).into());
        } else if let Value::Unknown(unknown) = group.value {
            let word = Value::text(&composed(&lines.join("\n")));
            let domain = &puzzle.unknowns[unknown as usize].domain;
            let is_word = lines.len() == 1 && lines[0].chars().all(char::is_alphabetic);
            return match (domain.code_of(&word), self.evaluated_start(puzzle, group, file)) {
                (Some(code), _) => Ok(vec![code]),
                (None, Err(Halt::Mistake(_))) if is_word => {
                    Err(Diagnostic::error(format!("`{}` is not in the domain of `{}`", lines[0], group.name))
                        .at(whole)
                        .into())
                }
                (None, codes) => codes,
            };
        }
        let (map, is_bracketed) =
            (MapReader::new(puzzle, state), lines.first().is_some_and(|line| line.starts_with(['[', '{'])));
        // As clue text, `[[0], [0]]` would be two empty cells.
        let takes_lists = |unknown: u32| {
            let Domain { coding, codes, .. } = &puzzle.unknowns[unknown as usize].domain;
            !codes.is_empty() && matches!(coding.decode(codes.max()), Value::List(_))
        };
        match map.clues(map.reader.file(text), file) {
            Ok(clues) if !is_bracketed || !group.unknowns.clone().any(takes_lists) => {
                puzzle.filled_in(group, &clues, whole)
            }
            Err(mistake) if !is_bracketed => Err(mistake.into()),
            _ => self.evaluated_start(puzzle, group, file),
        }
    }

    fn evaluated_start(&self, puzzle: &Puzzle, group: &Group, file: u32) -> Result<Vec<i64>, Halt> {
        let body = resolve::expression(&self.program, &self.sources, file, Place::Constants)?;
        puzzle.start_of(group, &Evaluator::new(puzzle, &[]).foreign_value(&body)?, &body.expr)
    }
}
