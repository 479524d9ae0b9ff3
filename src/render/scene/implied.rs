//! What a scene has that neither a `draw` nor a `clue` states: the board itself, and the [`Scenery`].

use super::gather::{Gatherer, spread};
use super::place::{Place, position};
use super::plain;
use crate::clues::declared::{Place as On, Side};
use crate::render::scenery::Scenery;
use crate::render::scenery::areas::Areas;
use crate::render::text::cell_text;
use crate::symbol::Subject;
use crate::value::{Board, Point, Value};
use std::collections::BTreeMap;

impl Gatherer<'_> {
    /// `captions` are for the clues that have no place. They give way to totals, which are taken to be those clues.
    pub(super) fn imply(&mut self, board: Option<&Board>, scenery: Option<&Scenery>, mut captions: Vec<String>) {
        if let Some(scenery) = scenery {
            if !self.has_rooms() {
                self.outline(scenery.boxes.as_ref(), "room");
            }
            if self.puzzle.program.draws.is_empty() && self.puzzle.declared.iter().all(|it| it.reading.is_none()) {
                self.backdrop(scenery);
            }
            let has_margin = self.scene.marks.iter().any(|mark| !self.scene.is_on_board(mark.place.middle()));
            if !has_margin && !scenery.totals.is_empty() {
                self.totals(&scenery.totals);
                captions.clear();
            }
        }
        self.scene.captions.splice(..0, captions);
        let has_board = self.scene.symbols().any(|(_, symbol)| symbol.shape.form.is_board());
        if let Some(board) = board.filter(|_| !has_board) {
            self.rule(board);
        }
    }

    /// Dots at the corners if a solver joins those, and otherwise the sides of the cells.
    fn rule(&mut self, board: &Board) {
        let joins_corners = |value: &Value| {
            matches!(value, Value::Map(map)
            if map.board().and_then(|board| board.edges_of()).is_some_and(|board| board.is_corners()))
        };
        let is_dotted = self.puzzle.groups.iter().any(|it| plain::is_answer(it) && joins_corners(&it.value));
        let is_cell = |&(row, column): &Point| {
            !board.is_corners()
                || [(0, 1), (1, 0), (1, 1)].iter().all(|to| board.at((row + to.0, column + to.1)).is_some())
        };
        let place = Place::of_cells((0..board.len()).map(|position| board.point(position)).filter(is_cell));
        if !place.points.is_empty() {
            self.add(place, "", plain::symbols(if is_dotted { "dots" } else { "grid" }, &Value::Blank, ""));
        }
    }

    fn outline(&mut self, areas: Option<&Areas>, phrase: &str) {
        let mut cells = BTreeMap::<usize, Vec<Point>>::new();
        for (&cell, &area) in areas.into_iter().flatten() {
            cells.entry(area).or_default().push(cell);
        }
        for cells in cells.into_values() {
            self.add(Place::of_cells(cells.into_iter()), "", plain::symbols(phrase, &Value::Blank, ""));
        }
    }

    fn totals(&mut self, totals: &BTreeMap<Point, Vec<i64>>) {
        for (&(row, column), numbers) in totals {
            let side = match (row, column) {
                (0, _) => Side::Top,
                (_, 0) => Side::Left,
                _ if row > self.scene.size.0 => Side::Bottom,
                _ => Side::Right,
            };
            let (place, numbers) = (Place::point(position((row, column))), numbers.iter().copied().map(Value::Int));
            for (place, number) in spread(self.chart(On::Margin(side)), place, &Value::list(numbers), None) {
                self.write(place, &number, On::Cells);
            }
        }
    }

    /// The clues of plain pictures.
    fn backdrop(&mut self, scenery: &Scenery) {
        let backdrop = &scenery.backdrop;
        self.outline(backdrop.rooms.as_ref(), if scenery.boxes.is_some() { "cage" } else { "room" });
        let layers = backdrop.layers.iter().flat_map(|layer| layer.map.iter());
        let listed = [
            (&backdrop.margin, On::Cells),
            (&backdrop.notes, On::InRooms(0)),
            (&backdrop.corners, On::Corners),
            (&backdrop.signs, On::Points),
        ];
        let listed =
            listed.into_iter().flat_map(|(clues, on)| clues.iter().map(move |it| (Value::cell(it.0), &it.1, on)));
        for (key, value, on) in layers.map(|(key, value)| (key.clone(), value, On::Cells)).chain(listed) {
            if let Some(place) = self.chart(on).place(&key).filter(|_| *value != Value::Blank) {
                self.write(place, value, on);
            }
        }
    }

    fn write(&mut self, place: Place, value: &Value, on: On) {
        let written = cell_text(value);
        let symbols = plain::of(&Subject { value, written: &written }, &place, Some(on));
        self.add(place, &written, symbols);
    }
}
