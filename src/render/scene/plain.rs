//! How clues and unknowns look when no `draw` says.

use super::gather::{Gatherer, Layer, if_known};
use super::place::{Place, Sort, cell_at};
use crate::clues::declared::{self, Place as On};
use crate::eval::{Evaluated, Evaluator, Group, Puzzle};
use crate::program::{Draw, Expr, GlobalId, Kind, Role, mentioned};
use crate::render::picture::is_drawn;
use crate::render::scenery::Scenery;
use crate::symbol::{self, Subject, Symbol};
use crate::value::{Coding, Value};

/// For a clue that leaves room for an answer in its cell.
pub const NOTE: &str = "value at top left";

/// The phrases must be sound.
pub fn symbols(phrases: &str, value: &Value, written: &str) -> Vec<Symbol> {
    symbol::of_look(&phrases.into(), &Subject { value, written }).unwrap_or_default()
}

/// `declared` is where the value's `clue` statement puts it, if it has one.
pub fn of(subject: &Subject, place: &Place, declared: Option<On>) -> Vec<Symbol> {
    let is_between = cell_at(place.middle()).is_none();
    let phrases = match (subject.value, declared) {
        (Value::Blank | Value::Bool(false), _) => "",
        (_, Some(On::Rooms)) => "room",
        (_, Some(On::Cages)) => "cage",
        (_, Some(On::InRooms(_))) => NOTE,
        (Value::Bool(_), Some(On::Edges)) => "wall",
        (value, None) if place.is_edge() && !is_drawn(value) => "",
        (Value::Bool(_) | Value::Int(1), None) if place.is_edge() => "line",
        (Value::Int(2), None) if place.is_edge() => "double line",
        (_, None) if place.is_edge() => "line, circle value",
        (Value::Bool(_), _) if is_between && place.sort == Sort::Point => "disc",
        (Value::Bool(_), _) => "fill",
        _ => match (subject.written, is_between) {
            ("#", false) => "fill",
            ("o", true) => "circle",
            ("<" | ">" | "^" | "v", true) => {
                return symbols(&format!("chevron {}", subject.written), subject.value, "");
            }
            (_, true) if !place.is_edge() => "circle value",
            _ => "value",
        },
    };
    symbols(phrases, subject.value, subject.written)
}

pub fn is_answer(group: &Group) -> bool {
    group.role == Role::Visible
}

impl Gatherer<'_> {
    /// Draws the declared clues that are the subject of no `draw`. Gives captions for those that have no place.
    pub(super) fn plain_clues(
        &mut self,
        scenery: Option<&Scenery>,
        evaluator: &mut Evaluator,
    ) -> Evaluated<Vec<String>> {
        let (puzzle, mut captions) = (self.puzzle, vec![]);
        let program = &*puzzle.program;
        let named = mentioned(program.draws.iter().flat_map(Draw::expressions));
        let has_walls = scenery.is_some_and(|scenery| scenery.boxes.is_some()) || self.has_rooms();
        for (form, declared) in program.clue_forms.iter().zip(&puzzle.declared) {
            for ((id, layer), value) in form.globals().zip(&declared.form.layers).zip(&declared.values) {
                let is_placed = declared.reading.is_some() && layer.place != On::Keys;
                if self.is_drawn_otherwise(id) || (!is_placed && named.contains(&id)) {
                    continue;
                }
                let on = if layer.place == On::Cages && !has_walls { On::Rooms } else { layer.place };
                let placed = Layer { value, on, spelling: Some(&layer.spelling) };
                let look = &mut |_: &mut Evaluator, subject: &Subject, place: &Place| {
                    let is_note = on == On::Cells && *subject.value != Value::Blank && writes_in(puzzle, place);
                    Ok(if is_note {
                        symbols(NOTE, subject.value, subject.written)
                    } else {
                        of(subject, place, Some(on))
                    })
                };
                if !(is_placed && self.layer(&placed, evaluator, look)?) {
                    captions.extend(caption(layer, value));
                }
            }
        }
        Ok(captions)
    }

    /// Draws the groups that no `draw` has read or is about. Those that have no place become captions.
    pub(super) fn plain_unknowns(&mut self, is_read: &[bool], evaluator: &mut Evaluator) -> Evaluated<()> {
        let puzzle = self.puzzle;
        for (group, _) in puzzle.groups.iter().zip(is_read).filter(|it| !it.1 && !is_subject(puzzle, it.0.global)) {
            let layer = Layer { value: &group.value, on: On::Cells, spelling: None };
            let is_placed = matches!(&group.value, Value::Map(map) if map.board().is_some())
                && self.layer(&layer, evaluator, &mut |_, subject, place| Ok(of(subject, place, None)))?;
            if !is_placed
                && !group.unknowns.is_empty()
                && let Some(value) = if_known(evaluator.read(&group.value))?
            {
                self.scene.captions.push(format!("{} = {value}", group.name));
            }
        }
        Ok(())
    }

    pub(super) fn has_rooms(&self) -> bool {
        self.puzzle.declared.iter().flat_map(|declared| &declared.form.layers).any(|layer| layer.place == On::Rooms)
    }

    /// Whether the clue is the subject of a `draw`, or is given whole to unknowns, which then show it.
    fn is_drawn_otherwise(&self, clue: GlobalId) -> bool {
        is_subject(self.puzzle, clue) || self.puzzle.program.givens.iter().any(|given| is_name(&given.clues.expr, clue))
    }
}

fn is_subject(puzzle: &Puzzle, global: GlobalId) -> bool {
    puzzle.program.draws.iter().flat_map(|draw| &draw.subjects).any(|subject| is_name(subject, global))
}

fn is_name(expr: &Expr, global: GlobalId) -> bool {
    matches!(expr.kind, Kind::Global(id) if id == global)
}

/// Whether a solver writes something other than a truth in this cell. Only a spec with no `draw` is read so closely.
fn writes_in(puzzle: &Puzzle, place: &Place) -> bool {
    let cell = place.cells().next().map_or(Value::Blank, Value::cell);
    puzzle.groups.iter().filter(|group| is_answer(group) && puzzle.program.draws.is_empty()).any(|group| {
        match &group.value {
            Value::Map(map) if map.board().is_some() => matches!(map.get(&cell),
            Some(&Value::Unknown(it)) if !matches!(puzzle.unknowns[it as usize].domain.coding, Coding::Truth)),
            _ => false,
        }
    })
}

/// Such as "census: G 2, V 5". `None` if there are no clues.
fn caption(layer: &declared::Layer, value: &Value) -> Option<String> {
    let items: Vec<_> = match value {
        Value::Map(map) => {
            map.iter().filter(|entry| *entry.1 != Value::Blank).map(|(key, value)| format!("{key} {value}")).collect()
        }
        Value::List(items) => items.iter().map(ToString::to_string).collect(),
        _ => vec![value.to_string()],
    };
    (!items.is_empty()).then(|| format!("{}: {}", layer.name.replace('_', " "), items.join(", ")))
}
