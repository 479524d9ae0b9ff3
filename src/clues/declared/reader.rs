//! Reading a text in a declared form.

use super::form::{LATTICE, Picture};
use super::reading::{Reading, Slot};
use super::spelling::Meaning;
use super::{Form, Layer, Place, Side, rooms};
use crate::clues::headings::{Size, Trimmer};
use crate::clues::row::{Row, Split};
use crate::clues::table::ROW_BREAK;
use crate::clues::table::Table;
use crate::clues::vocabulary::{Vocabulary, is_empty_mark};
use crate::clues::{ClueError, Sheet, quoted};
use crate::limits;
use crate::value::{Board, Failure, Keys, Map, Outcome, Value};
use std::ops::Range;
use std::sync::Arc;

/// A lone row with a square number of cells from here up may be a whole board on one line.
const SMALLEST_FLAT_BOARD: usize = 16;

/// What lies at one spot of a picture.
pub(super) struct Spot {
    /// The layer, and the key in it.
    pub owner: Option<(usize, Value)>,
    /// What a lattice is drawn with there.
    pub line: Option<char>,
}

struct Reader<'a> {
    form: &'a Form,
    text: &'a str,
    /// The board's rows and columns, once a picture has shown them.
    size: Option<(usize, usize)>,
    holes: Vec<Value>,
    slots: Vec<Vec<Slot>>,
    sheet: Sheet,
    /// By layer: its first `0` and its first other mark that stand for an empty cell.
    empties: Vec<[Option<Range<usize>>; 2]>,
}

impl Form {
    pub fn read(&self, text: &str) -> Result<Reading, ClueError> {
        let (slots, empties) = self.layers.iter().map(|_| Default::default()).unzip();
        let mut reader =
            Reader { form: self, text, size: None, holes: vec![], slots, sheet: Sheet::default(), empties };
        for (picture, table) in self.pictures.iter().zip(self.tables(text)?) {
            reader.picture(picture, table)?;
        }
        reader.finish()
    }

    /// What lies at a row and a column of a picture, on a board of this size.
    pub(super) fn spot(&self, picture: &Picture, size: (usize, usize), at: (usize, usize)) -> Spot {
        let place = self.main_place(picture);
        let scale = if self.is_lattice(picture) { 2 } else { 1 };
        // A spot's offset among those of the board, or else the margin that it is in.
        let locate = |spot: usize, cells: usize, before: Side, after: Side| {
            let offset = spot.checked_sub(usize::from(picture.margins[before as usize].is_some())).ok_or(before)?;
            if offset <= scale * (cells - 1) || place == Place::Corners { Ok(offset) } else { Err(after) }
        };
        let (row, column) =
            (locate(at.0, size.0, Side::Top, Side::Bottom), locate(at.1, size.1, Side::Left, Side::Right));
        let cell = |row: usize, column: usize, scale: usize| {
            Value::cell(((row / scale) as i64 + 1, (column / scale) as i64 + 1))
        };
        match (row, column) {
            (Ok(row), Ok(column)) => {
                let line = [None, Some('|'), Some('-'), Some('+')][2 * (row % scale) + column % scale];
                let owner = match line {
                    _ if place == Place::Points => picture.main.map(|main| (main, cell(row, column, 1))),
                    None => picture.main.map(|main| (main, cell(row, column, scale))),
                    Some('+') => None,
                    Some(_) => picture
                        .edges
                        .map(|edges| (edges, Value::pair(cell(row, column, 2), cell(row + 1, column + 1, 2)))),
                };
                Spot { owner, line }
            }
            (Ok(along), Err(side)) | (Err(side), Ok(along)) if along % scale == 0 => Spot {
                owner: picture.margins[side as usize].map(|layer| (layer, (along / scale + 1).into())),
                line: None,
            },
            _ => Spot { owner: None, line: None },
        }
    }

    /// A table for each picture.
    fn tables(&self, text: &str) -> Result<Vec<Table>, ClueError> {
        let (mut page, wanted) = (self.page(text), self.pictures.len());
        page.doubt.take().map_or(Ok(()), Err)?;
        if wanted == 1 {
            page.join_bands();
        }
        if let Some(extra) = page.tables.get(wanted) {
            let stray = page.tables.iter().find(|table| table.rows.len() == 1);
            return Err(stray.map_or_else(
                || ClueError::of_second_set(extra.rows[0].line.clone()),
                |stray| {
                    ClueError::new("this line stands apart from the board", stray.bytes())
                        .help("start a remark with `#`; write an empty row with `.`")
                },
            ));
        }
        let Some(missing) = self.pictures.get(page.tables.len()) else { return Ok(page.tables) };
        let all = 0..text.trim_end().len();
        let Some(last) = page.tables.last() else {
            return Err(ClueError::of_damage(text, all.clone()).unwrap_or_else(|| {
                let help = missing.main.map_or("write a line for each row".into(), |main| self.layers[main].advice());
                ClueError::new("expected clues, but no line here is a row of them", all).help(help)
            }));
        };
        let name = missing.main.or(missing.edges).map_or("the margin", |layer| &self.layers[layer].name);
        let message = format!("these clues need {wanted} pictures, but the one for `{name}` is missing");
        Err(ClueError::new(message, last.rows[last.rows.len() - 1].line.clone())
            .help("put a blank line before each picture"))
    }
}

impl Layer {
    fn advice(&self) -> String {
        format!("a clue here is {}; `.` is none", self.spelling.describe())
    }
}

impl Reader<'_> {
    fn picture(&mut self, picture: &Picture, mut table: Table) -> Result<(), ClueError> {
        self.sheet.rows.extend((!self.sheet.rows.is_empty()).then(Vec::new));
        if let Some(layer) = picture.main.filter(|&main| self.form.layers[main].place == Place::Keys) {
            return self.under_headings(layer, &table);
        }
        self.check_lengths(picture, &table)?;
        let is_checked =
            self.size.is_some() || (self.form.main_place(picture).is_rooms() && self.form.pictures.len() > 1);
        let size = if is_checked { Size::Checked } else { Size::Unknown };
        Trimmer { text: self.text, marks: &self.form.marks_of(picture), size }.trim(&mut table)?;
        table.check_width(self.text)?;
        let size = self.board_size(picture, &table)?;
        for (row, cells) in table.rows.iter().enumerate() {
            self.sheet.rows.push(vec![]);
            for (column, bytes) in cells.cells.iter().enumerate() {
                self.place(self.form.spot(picture, size, (row, column)), bytes.clone())?;
            }
        }
        Ok(())
    }

    /// A word that is too long for a mark passes for cells that are run together. Among spaced words it is not that,
    /// if it starts as a long mark does or makes the rows ragged.
    fn check_lengths(&self, picture: &Picture, table: &Table) -> Result<(), ClueError> {
        let marks = self.form.marks_of(picture);
        let starts_as_mark = |word: &str| {
            let mut starts = (limits::MARK_BYTES / 2..=limits::MARK_BYTES).filter_map(|length| word.get(..length));
            starts.any(|start| marks.is_mark(start))
        };
        let rows = table.rows.iter().map(|row| Row::within(self.text, row.line.clone(), &marks));
        let spaced = rows.filter(|row| table.split == Split::Characters && row.text.split_whitespace().count() > 1);
        let long = spaced.flat_map(Row::words).find(|word| word.len() > limits::MARK_BYTES);
        long.filter(|word| starts_as_mark(&self.text[word.clone()]) || table.check_width(self.text).is_err())
            .map_or(Ok(()), |word| Err(too_long(word)))
    }

    fn under_headings(&mut self, position: usize, table: &Table) -> Result<(), ClueError> {
        let layer = &self.form.layers[position];
        let names = layer.keys.iter().flat_map(Keys::as_slice).map(Value::to_string).collect::<Vec<_>>().join(" ");
        let help = format!("write the headings `{names}` on one line, and each one's clue beneath it");
        let [headings, values] = &table.rows[..] else {
            return Err(
                ClueError::new(format!("the picture of `{}` must have two rows", layer.name), table.bytes()).help(help)
            );
        };
        table.check_width(self.text)?;
        self.sheet.rows.extend([vec![], vec![]]);
        for (heading, value) in headings
            .cells
            .iter()
            .zip(&values.cells)
            .filter(|(heading, value)| !(heading.is_empty() && value.is_empty()))
        {
            let piece = &self.text[heading.clone()];
            let Some(key) = layer.key(piece).filter(|&key| self.slots[position].iter().all(|slot| slot.key != *key))
            else {
                return Err(ClueError::new(
                    format!("{} is no heading here, or is repeated", quoted(piece)),
                    heading.clone(),
                )
                .help(help));
            };
            let top = self.sheet.rows.len() - 2;
            self.sheet.rows[top].push(key.to_string());
            self.place(Spot { owner: Some((position, key.clone())), line: None }, value.clone())?;
        }
        Ok(())
    }

    fn board_size(&mut self, picture: &Picture, table: &Table) -> Result<(usize, usize), ClueError> {
        let (height, width) = (table.rows.len(), table.width);
        let refusal = |message: String, help: &str| Err(ClueError::new(message, table.rows[0].line.clone()).help(help));
        let has_break = self.text[table.bytes().end..].starts_with(ROW_BREAK);
        let has_runs = table.split == Split::Characters
            && self.text[table.bytes()].trim().contains([' ', '|'])
            && !self.form.is_lattice(picture);
        if height == 1 && (width >= SMALLEST_FLAT_BOARD || has_runs) && width.isqrt().pow(2) == width && !has_break {
            let message = format!("this line of {width} cells could be one row, or a whole square board");
            return refusal(message, "write each row on a line of its own, or put ` // ` after each");
        }
        let (is_lattice, is_corners) = (self.form.is_lattice(picture), self.form.main_place(picture) == Place::Corners);
        let cells = |spots: usize, sides: [Side; 2]| {
            let margins = sides.iter().filter(|&&side| picture.margins[side as usize].is_some()).count();
            let inner = spots.checked_sub(margins + usize::from(is_corners)).filter(|&inner| inner > 0)?;
            if is_lattice { (inner % 2 == 1).then_some(inner.div_ceil(2)) } else { Some(inner) }
        };
        let Some(size) = cells(height, [Side::Top, Side::Bottom]).zip(cells(width, [Side::Left, Side::Right])) else {
            let help = if is_lattice {
                "write a row between each two rows of cells, a column between each two columns, and no frame"
            } else {
                "it needs room for the cells as well as for the clues round them"
            };
            return refusal(
                format!("a picture of {height} rows and {width} columns fits no board of this puzzle"),
                help,
            );
        };
        let (rows, columns) = *self.size.get_or_insert(size);
        if size != (rows, columns) {
            let message =
                format!("this picture is {} by {}, but the one before is {rows} by {columns}", size.0, size.1);
            return refusal(message, "every picture shows the same board; look for a missing row, or for headings");
        }
        Ok(size)
    }

    /// Reads the next cell of the sheet's last row.
    fn place(&mut self, Spot { owner, line }: Spot, bytes: Range<usize>) -> Result<(), ClueError> {
        let (piece, row) = (&self.text[bytes.clone()], self.sheet.rows.len() - 1);
        let is_line = line.is_some() && piece.len() == 1 && LATTICE.contains(piece);
        let damage = || ClueError::of_damage(self.text, bytes.clone());
        let Some((position, key)) = owner else {
            if !(is_line || is_empty_mark(piece) || piece == "0") {
                let error = ClueError::new(format!("{} stands where no clue can", quoted(piece)), bytes.clone());
                return Err(damage().unwrap_or(error.help("write `.` here, or look for a missing row or column")));
            }
            self.sheet.rows[row].push(line.unwrap_or('.').into());
            return Ok(());
        };
        let layer = &self.form.layers[position];
        if layer.place.is_on_cells() && self.form.is_hole(piece, layer) {
            self.holes.push(key);
            self.sheet.rows[row].push(self.form.holes[0].clone());
            return Ok(());
        }
        let value = match layer.spelling.meaning_in_cell(piece) {
            Meaning::Value(value) => value,
            _ if is_line => Value::Blank,
            Meaning::Foreign if piece.len() > limits::MARK_BYTES => return Err(too_long(bytes)),
            Meaning::Foreign => {
                let error =
                    ClueError::new(format!("{} is not a clue that this puzzle has here", quoted(piece)), bytes.clone());
                return Err(damage().unwrap_or(error.help(layer.advice())));
            }
            empty => {
                self.empties[position][usize::from(empty == Meaning::Empty)].get_or_insert(bytes.clone());
                Value::Blank
            }
        };
        let empty = line.map_or_else(|| layer.spelling.write(&Value::Blank), String::from);
        let spot = (row, self.sheet.rows[row].len());
        self.sheet.rows[row].push(if value == Value::Blank { empty.clone() } else { layer.spelling.write(&value) });
        self.slots[position].push(Slot { key, value, bytes, spot, empty });
        Ok(())
    }

    fn finish(mut self) -> Result<Reading, ClueError> {
        if let Some((zero, other)) = self.empties.iter().find_map(|[zero, other]| zero.clone().zip(other.clone())) {
            return Err(ClueError::of_zero_and_empty(self.text, zero, other));
        }
        let too_large = |failure: Failure| match failure {
            Failure::Mistake(message) | Failure::Undefined(message) => ClueError::new(message.text, 0..0),
            Failure::Abandoned => unreachable!("making a board calls nothing"),
        };
        let board = self.board().map_err(too_large)?;
        let mut values = vec![];
        for (layer, slots) in self.form.layers.iter().zip(&mut self.slots) {
            let keys = layer.places(&board).map_err(too_large)?;
            let mut items = vec![Value::Blank; keys.as_ref().map_or(slots.len(), Keys::len)];
            for (along, slot) in slots.iter().enumerate() {
                match keys.as_ref().map_or(Some(along), |keys| keys.position(&slot.key)) {
                    Some(position) => items[position] = slot.value.clone(),
                    None if slot.value == Value::Blank || layer.place.is_rooms() => {}
                    None => return Err(ClueError::new("this clue is in a hole of the board", slot.bytes.clone())),
                }
            }
            slots.retain(|slot| keys.as_ref().is_none_or(|keys| keys.position(&slot.key).is_some()));
            values.push(keys.map_or_else(|| items.clone().into(), |keys| Map::new(keys, items.clone()).into()));
        }
        let reading = Reading { values, slots: self.slots, sheet: self.sheet, size: board.size() };
        rooms::check(self.form, &reading)?;
        Ok(reading)
    }

    fn board(&self) -> Outcome<Arc<Board>> {
        let (rows, columns) = self.size.unwrap_or((1, 1));
        let grid = Board::grid(rows, columns, false)?;
        let mut is_kept = vec![true; grid.len()];
        self.holes.iter().filter_map(|hole| grid.position(hole)).for_each(|position| is_kept[position] = false);
        Ok(Arc::new(if self.holes.is_empty() {
            grid
        } else {
            grid.only((0..grid.len()).filter(|&at| is_kept[at]).collect())
        }))
    }
}

fn too_long(mark: Range<usize>) -> ClueError {
    ClueError::new(format!("this mark is too long: the limit is {} bytes", limits::MARK_BYTES), mark)
}

impl Layer {
    /// The keys of its value. A margin's is a list.
    pub fn places(&self, board: &Arc<Board>) -> Outcome<Option<Keys>> {
        let (rows, columns) = board.size();
        let own = match self.place {
            Place::Margin(_) | Place::Keys => return Ok(self.keys.clone()),
            Place::Cells | Place::Rooms | Place::Cages | Place::InRooms(_) => {
                return Ok(Some(Keys::Board(board.clone())));
            }
            Place::Edges => board.edges()?,
            Place::Corners => board.corners()?,
            Place::Points => Board::grid(2 * rows - 1, 2 * columns - 1, false)?,
        };
        Ok(Some(Keys::Board(Arc::new(own))))
    }
}
