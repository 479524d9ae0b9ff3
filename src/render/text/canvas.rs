//! A sheet of characters on which lines join up.

use crate::value::Point;
use unicode_width::UnicodeWidthStr;

/// By the arms that meet: 1 is up, 2 down, 4 left and 8 right.
const SINGLE: [char; 16] = [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];
const DOUBLE_UPRIGHT: [char; 16] = [' ', '║', '║', '║', '╴', '╜', '╖', '╢', '╶', '╙', '╓', '╟', '─', '╨', '╥', '╫'];
const DOUBLE_LEVEL: [char; 16] = [' ', '╵', '╷', '│', '═', '╛', '╕', '╡', '═', '╘', '╒', '╞', '═', '╧', '╤', '╪'];
const DOUBLE: [char; 16] = [' ', '║', '║', '║', '═', '╝', '╗', '╣', '═', '╚', '╔', '╠', '═', '╩', '╦', '╬'];
const UPRIGHT: u8 = 1 | 2;
const LEVEL: u8 = 4 | 8;

#[derive(Clone, Copy, Default)]
struct Spot {
    arms: u8,
    double_arms: u8,
    /// 1 for a falling diagonal and 2 for a rising one.
    diagonals: u8,
    /// One more than a position in [`Canvas::texts`]. A text hides the lines under it.
    text: u32,
}

/// Points count from 0, and whatever is off the sheet is dropped.
pub struct Canvas {
    height: i64,
    width: i64,
    spots: Vec<Spot>,
    texts: Vec<String>,
}

impl Canvas {
    pub fn new(height: i64, width: i64) -> Self {
        Self { height, width, spots: vec![Spot::default(); (height * width) as usize], texts: vec![] }
    }

    /// Draws a level or upright line, or a diagonal between neighbouring rows of cells. Fails for any other.
    pub fn line(&mut self, from: Point, to: Point, is_double: bool) -> Option<()> {
        let ((top, start), (bottom, end)) = (from.min(to), from.max(to));
        let mut add = |point, arm: u8| {
            if let Some(spot) = self.spot(point) {
                spot.arms |= arm;
                spot.double_arms |= if is_double { arm } else { 0 };
            }
        };
        if top == bottom {
            for column in start..end {
                add((top, column), 8);
                add((top, column + 1), 4);
            }
        } else if start == end {
            for row in top..bottom {
                add((row, start), 2);
                add((row + 1, start), 1);
            }
        } else if bottom - top > 2 {
            return None;
        } else if let Some(spot) = self.spot((top + 1, start.midpoint(end))) {
            spot.diagonals |= if start < end { 1 } else { 2 };
        }
        Some(())
    }

    /// The number of level and upright lines that leave a point.
    pub fn arms(&mut self, point: Point) -> u32 {
        self.spot(point).map_or(0, |spot| spot.arms.count_ones())
    }

    /// Writes a text that starts at a point.
    pub fn write(&mut self, point: Point, text: String) {
        self.texts.push(text);
        let number = self.texts.len() as u32;
        if let Some(spot) = self.spot(point) {
            spot.text = number;
        }
    }

    /// The lines of the sheet, without its blank margins.
    pub fn finish(&self) -> String {
        let lines: Vec<String> = self.spots.chunks(self.width as usize).map(|spots| self.row(spots)).collect();
        let first = lines.iter().position(|line| !line.is_empty()).unwrap_or(0);
        let last = lines.iter().rposition(|line| !line.is_empty()).unwrap_or(0);
        let indent = |line: &String| line.find(|character| character != ' ');
        let margin = lines.iter().filter_map(indent).min().unwrap_or(0);
        lines[first..=last].iter().flat_map(|line| [line.get(margin..).unwrap_or(""), "\n"]).collect()
    }

    fn row(&self, spots: &[Spot]) -> String {
        let (mut line, mut column) = (String::new(), 0);
        while let Some(spot) = spots.get(column) {
            match spot.text.checked_sub(1).map(|number| &self.texts[number as usize]) {
                Some(text) if text.width() > 0 => {
                    line.push_str(text);
                    column += text.width();
                }
                _ => {
                    line.push(spot.character());
                    column += 1;
                }
            }
        }
        line.truncate(line.trim_end().len());
        line
    }

    fn spot(&mut self, (row, column): Point) -> Option<&mut Spot> {
        let is_on_sheet = (0..self.height).contains(&row) && (0..self.width).contains(&column);
        is_on_sheet.then(|| &mut self.spots[(row * self.width + column) as usize])
    }
}

impl Spot {
    fn character(self) -> char {
        let joints = match (self.double_arms & UPRIGHT != 0, self.double_arms & LEVEL != 0) {
            _ if self.arms == 0 => return [' ', '╲', '╱', '╳'][self.diagonals as usize],
            (false, false) => SINGLE,
            (true, false) => DOUBLE_UPRIGHT,
            (false, true) => DOUBLE_LEVEL,
            (true, true) => DOUBLE,
        };
        joints[self.arms as usize]
    }
}
