//! The clues of `given` statements, and the start of a move puzzle.

use super::{Evaluator, Frame, Group, Puzzle};
use crate::clues::given::Reader;
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::program::{Definition, Expr, GlobalId, Kind};
use crate::value::{Board, Domain, Shape, Value, raised};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clue {
    pub unknown: u32,
    pub code: i64,
    pub span: Span,
}

impl Group {
    /// Its unknowns, and then their parts.
    pub fn with_parts(&self) -> Range<u32> {
        self.unknowns.start..self.parts.end
    }

    /// A lone unknown is at every key.
    pub fn unknown_at(&self, key: &Value) -> Option<u32> {
        let position = if let Value::Map(map) = &self.value { map.keys().position(key)? } else { 0 };
        Some(self.unknowns.start + position as u32)
    }
}

impl Puzzle {
    /// The clue that an unknown has a value, if there is such an unknown and one code says so.
    pub fn clue_at(&self, global: GlobalId, key: &Value, value: &Value) -> Option<Clue> {
        let unknown = self.groups.iter().find(|group| group.global == global)?.unknown_at(key)?;
        let code =
            self.unknowns[unknown as usize].domain.code_of(value).filter(|_| self.composite(unknown).is_none())?;
        Some(Clue { unknown, code, span: self.program.globals[global as usize].span })
    }

    /// The clues of every `given` whose map is not in `skip`. Two may disagree.
    pub fn clues(&self, skip: &[GlobalId]) -> Result<Vec<Clue>, Halt> {
        let mut clues = vec![];
        for given in self.program.givens.iter().filter(|given| !skip.contains(&given.target)) {
            let found = self.groups.binary_search_by_key(&given.target, |group| group.global);
            let group =
                &self.groups[found.map_err(|_| Diagnostic::error("`given` needs a map of unknowns").at(given.span))?];
            clues.extend(self.clues_in(&self.worked_out(&given.clues)?, &given.clues.expr, group)?);
        }
        Ok(clues)
    }

    /// The code of each state's start.
    pub fn start(&self) -> Result<Vec<i64>, Halt> {
        let mut codes = vec![];
        for group in &self.groups {
            if let Some((_, given)) = self.starts.iter().rfind(|start| start.0 == group.global) {
                codes.extend(given);
            } else if let Definition::Unknowns(declaration) = &self.program.globals[group.global as usize].definition
                && let Some(start) = &declaration.start
            {
                let value = Evaluator::new(self, &[]).constant(start, &mut Frame::new(declaration.slots))?;
                codes.extend(self.start_of(group, &value, start)?);
            }
        }
        Ok(codes)
    }

    pub fn replace_start(&mut self, state: GlobalId, codes: Vec<i64>) {
        self.starts.push((state, codes));
    }

    /// The unknowns of a `var` or a `state`.
    pub fn group(&self, global: GlobalId) -> &Group {
        self.groups.iter().find(|group| group.global == global).expect("the name is of unknowns or states")
    }

    pub fn start_of(&self, group: &Group, value: &Value, source: &Expr) -> Result<Vec<i64>, Halt> {
        let mut codes = vec![0; group.with_parts().len()];
        let mut give = |unknown: u32, code| codes[(unknown - group.unknowns.start) as usize] = code;
        let Some(unfit) = group.unknowns.clone().find(|&unknown| self.spell(unknown, value, &mut give).is_none())
        else {
            return Ok(codes);
        };
        if matches!(group.value, Value::Unknown(_)) || !value.is_sequence() {
            return Err(self.outside_domain(unfit, value, source, source.span));
        }
        self.filled_in(group, &self.clues_in(value, source, group)?, source.span)
    }

    /// The start of a map with these clues, which were written at `span`, and the rest of its cells empty.
    pub fn filled_in(&self, group: &Group, clues: &[Clue], span: Span) -> Result<Vec<i64>, Halt> {
        let mut codes = vec![None; group.with_parts().len()];
        for clue in clues {
            codes[(clue.unknown - group.unknowns.start) as usize] = Some(clue.code);
        }
        let empty = |domain: &Domain| domain.code_of(&Value::Blank).or_else(|| domain.code_of(&Value::Int(0)));
        let starts = group.with_parts().zip(codes).map(|(unknown, code)| {
            code.or_else(|| empty(&self.unknowns[unknown as usize].domain)).ok_or_else(|| {
                let mistake = Diagnostic::error(format!("`{}` has no start", self.name_of(unknown))).at(span);
                mistake.help("a cell may be left empty only if its domain has `blank`, `false` or 0").into()
            })
        });
        starts.collect()
    }

    fn domains(&self, group: &Group) -> Vec<&Domain> {
        group.unknowns.clone().map(|unknown| &self.unknowns[unknown as usize].domain).collect()
    }

    /// The clues in a value that was written as `source`.
    pub fn clues_in(&self, value: &Value, source: &Expr, group: &Group) -> Result<Vec<Clue>, Halt> {
        let mistake = |text: String| self.blaming_settings(Diagnostic::error(text).at(source.span).into(), source);
        let (name, cells) = (&group.name, group.unknowns.len());
        if let Value::Text(text) = value {
            return self.clues_in_text(text.as_str(), source, group);
        } else if !value.is_sequence() {
            return Err(mistake(format!(
                "the clues for `{name}` must be a text, a list or a map, not {}",
                value.described()
            )));
        } else if !matches!(value, Value::Map(_)) && value.len() != cells {
            return Err(mistake(format!("`{name}` has {cells} cells, but this list has {} items", value.len())));
        }
        let (mut clues, layers) = (vec![], self.program.needed([source]));
        for (position, item) in value.iter().enumerate().filter(|(_, item)| !matches!(item, Value::Blank)) {
            let key = value.key(position);
            let place = if let Value::Map(_) = value { group.value.position(&key) } else { Some(position) };
            let unknown = group.unknowns.start
                + place.ok_or_else(|| mistake(format!("`{name}` has no key {}", key.brief())))? as u32;
            let own_key = self.unknowns[unknown as usize].key.as_ref();
            let span = own_key.and_then(|key| self.place_of_clue(&layers, key)).unwrap_or(source.span);
            self.spell(unknown, &item, |unknown, code| clues.push(Clue { unknown, code, span }))
                .ok_or_else(|| self.outside_domain(unknown, &item, source, span))?;
        }
        Ok(clues)
    }

    /// Reads clue text for the unknowns of a map.
    pub fn reader(&self, group: &Group) -> Reader {
        let board = if let Value::Map(map) = &group.value { map.board() } else { None };
        let rows = |board: &Board| (0..board.len()).map(|position| board.point(position).0).collect::<Vec<_>>();
        let flat = board.filter(|board| board.is_planar()).map(|board| rows(board)).unwrap_or_default();
        let solid = board.filter(|board| board.shape() == Shape::Cuboid).map(|board| rows(board)).unwrap_or_default();
        Reader::new(&self.domains(group), flat.chunk_by(|a, b| a == b).map(<[_]>::len).collect())
            .with_layers(solid.into_iter().map(|row| raised((row, 0))[1]).collect())
    }

    /// Says where bytes of a text were written, given the expression whose value it is.
    pub(super) fn placer(&self, text: &str, source: &Expr) -> impl Fn(Range<usize>) -> Span + use<> {
        let (written, whole) = (self.where_written(text, source), source.span);
        move |bytes: Range<usize>| {
            written.as_ref().map_or(whole, |(file, offsets)| {
                let start = offsets[bytes.start];
                Span { file: *file, start, end: if bytes.is_empty() { start } else { offsets[bytes.end - 1] + 1 } }
            })
        }
    }

    fn clues_in_text(&self, text: &str, source: &Expr, group: &Group) -> Result<Vec<Clue>, Halt> {
        let place = self.placer(text, source);
        let cells = self.reader(group).text(text).map_err(|error| {
            let line = text[..error.bytes.start].matches('\n').count() + 1;
            let is_vague =
                place(error.bytes.clone()) == source.span && text.contains('\n') && error.bytes.len() < text.len() / 2;
            let mistake = error.into_diagnostic(&place);
            if is_vague { mistake.note(format!("on line {line} of the clues")) } else { mistake }
        })?;
        let clue = |(unknown, cell): (u32, Option<(i64, _)>)| {
            cell.map(|(code, bytes)| Clue { unknown, code, span: place(bytes) })
        };
        Ok(group.unknowns.clone().zip(cells).filter_map(clue).collect())
    }

    /// The file that a text was written in, and the offset there of each of its bytes and of its end.
    fn where_written<'a>(&'a self, text: &str, mut source: &'a Expr) -> Option<(u32, Vec<u32>)> {
        if let Kind::Global(id) = source.kind {
            if let Some(&(_, span)) = self.typed.iter().find(|setting| setting.0 == id) {
                return ((span.end - span.start) as usize == text.len())
                    .then(|| (span.file, (span.start..=span.end).collect()));
            }
            let Definition::Param(default) = &self.program.globals[id as usize].definition else { return None };
            source = &default.expr;
        }
        let (Kind::Constant(_), span) = (&source.kind, source.span) else { return None };
        // A literal loses its quotes and some spaces, and nothing else unless it has escapes.
        let literal = self.program.text.as_bytes().get(span.start as usize..span.end as usize)?;
        let mut rest = (span.start..).zip(literal).skip_while(|(_, byte)| **byte == b'"');
        let mut offset_of = |byte: u8| {
            rest.find(|(_, own)| **own == byte || !own.is_ascii_whitespace())
                .filter(|(_, own)| **own == byte)
                .map(|found| found.0)
        };
        let offsets: Option<Vec<u32>> = text.bytes().map(&mut offset_of).chain([Some(span.end)]).collect();
        Some((span.file, offsets?))
    }

    fn outside_domain(&self, unknown: u32, value: &Value, source: &Expr, span: Span) -> Halt {
        let text = format!("{} is not in the domain of `{}`", value.brief(), self.name_of(unknown));
        self.blaming_settings(Diagnostic::error(text).at(span).into(), source)
    }
}
