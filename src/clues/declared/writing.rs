//! Writing clues in a declared form, from their values.

use super::reader::Spot;
use super::spelling::Meaning;
use super::{Form, Place, Side};
use crate::clues::Sheet;
use crate::value::{Keys, Value};
use rustc_hash::FxHashSet;

/// A layer's clue at a key, if it has one.
pub type Values<'a> = dyn Fn(usize, &Value) -> Option<&'a Value> + 'a;

impl Form {
    /// A text that reads back as these clues on a board of this many rows and columns, or fails to read because one is
    /// not legal. The error is a clause about a clue that would be read as another.
    pub fn text(&self, size: (usize, usize), holes: &[Value], values: &Values) -> Result<String, String> {
        let sheet = self.sheet(size, &holes.iter().collect(), values)?;
        Ok(self.reading_back(&sheet, |read| read.rows == sheet.rows).unwrap_or_else(|| sheet.lines()))
    }

    /// A text that reads back with the rows and columns of the sheet, or fails to read. `None` if it would lose some.
    pub fn text_in_shape(&self, sheet: &Sheet) -> Option<String> {
        let is_alike = |read: &Sheet| read.rows.iter().map(Vec::len).eq(sheet.rows.iter().map(Vec::len));
        self.reading_back(sheet, is_alike).or_else(|| Some(sheet.lines()).filter(|text| self.read(text).is_err()))
    }

    fn reading_back(&self, sheet: &Sheet, is_alike: impl Fn(&Sheet) -> bool) -> Option<String> {
        let reads_back = |text: &String| self.read(text).is_ok_and(|reading| is_alike(&reading.sheet));
        // Marks that count up could be taken for headings, and a lone row for a whole board.
        let ways = [Sheet::lines, Sheet::line_of_rows, Sheet::with_headings];
        ways.iter().map(|way| way(sheet)).find(reads_back)
    }

    /// The text of a board with no clues. Every picture of rooms has one room.
    pub fn blank(&self, size: (usize, usize)) -> String {
        let room = Value::text("A");
        let values = |layer: usize, _: &Value| self.layers[layer].place.is_rooms().then_some(&room);
        self.sheet(size, &FxHashSet::default(), &values).unwrap_or_default().lines()
    }

    fn sheet(&self, size: (usize, usize), holes: &FxHashSet<&Value>, values: &Values) -> Result<Sheet, String> {
        let mark = |Spot { owner, line }: Spot| {
            let Some((position, key)) = owner else { return Ok(line.unwrap_or('.').into()) };
            let (spelling, is_hole) = (&self.layers[position].spelling, holes.contains(&key));
            match values(position, &key).filter(|value| **value != Value::Blank) {
                _ if is_hole && self.layers[position].place.is_on_cells() => Ok(self.holes[0].clone()),
                None => Ok(line.map_or_else(|| spelling.write(&Value::Blank), String::from)),
                Some(value) => match (spelling.write(value), spelling.meaning(&spelling.write(value))) {
                    (mark, Meaning::Foreign) => Ok(mark),
                    (mark, Meaning::Value(read)) if read == *value => Ok(mark),
                    _ => Err(format!("{} at {key} is not a clue that this puzzle can have", value.brief())),
                },
            }
        };
        let mut sheet = Sheet::default();
        for picture in &self.pictures {
            sheet.rows.extend((!sheet.rows.is_empty()).then(Vec::new));
            if let Some(position) = picture.main.filter(|&main| self.layers[main].place == Place::Keys) {
                let keys = || self.layers[position].keys.iter().flat_map(Keys::as_slice);
                sheet.rows.push(keys().map(Value::to_string).collect());
                let spots = keys().map(|key| Spot { owner: Some((position, key.clone())), line: None });
                sheet.rows.push(spots.map(mark).collect::<Result<_, _>>()?);
                continue;
            }
            let spots = |cells: usize, sides: [Side; 2]| {
                let inner = if self.is_lattice(picture) { 2 * cells - 1 } else { cells };
                let margins = sides.iter().filter(|&&side| picture.margins[side as usize].is_some()).count();
                inner + margins + usize::from(self.main_place(picture) == Place::Corners)
            };
            for row in 0..spots(size.0, [Side::Top, Side::Bottom]) {
                let columns = 0..spots(size.1, [Side::Left, Side::Right]);
                sheet.rows.push(
                    columns.map(|column| mark(self.spot(picture, size, (row, column)))).collect::<Result<_, _>>()?,
                );
            }
        }
        Ok(sheet)
    }
}
