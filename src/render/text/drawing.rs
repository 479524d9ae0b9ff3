//! Draws a picture in characters.

use super::canvas::Canvas;
use super::cell::cell_text;
use super::table::table;
use crate::limits;
use crate::render::picture::{Cell, Line, Picture};
use crate::value::{Keys, Point, Shape, Value};
use unicode_width::UnicodeWidthStr;

/// `None` if some line has no form in characters, or the drawing would pass the limit on a text.
pub fn draw(picture: &Picture) -> Option<String> {
    let is_plain = picture.lines.is_empty() && picture.corners.is_empty();
    match (&picture.headings, picture.shape) {
        (_, Shape::Ring) => is_plain.then(|| ring(picture)),
        (Some((rows, columns)), _) if is_plain => Some(with_headings(picture, rows, columns)),
        _ => on_canvas(picture, is_plain),
    }
}

/// One row, with a line from its end back to its start.
fn ring(picture: &Picture) -> String {
    let text = |column| picture.cells.get(&(1, column)).map_or(" ".into(), |cell| cell_text(&cell.value));
    let row = (1..=picture.columns).map(text).collect::<Vec<_>>().join(" ─ ");
    format!("╭─ {row} ─╮\n╰{}╯\n", "─".repeat(row.width() + 4))
}

fn with_headings(picture: &Picture, rows: &Keys, columns: &Keys) -> String {
    let heading = |key: &Value| if key.is_number() { key.clone() } else { key.to_string().into() };
    let mut lines = vec![["".into()].into_iter().chain(columns.as_slice().iter().map(heading)).collect::<Vec<_>>()];
    for (row, key) in (1..).zip(rows.as_slice()) {
        let cell = |column| picture.cells.get(&(row, column)).map_or("".into(), |cell| cell.value.clone());
        lines.push([heading(key)].into_iter().chain((1..=columns.len() as i64).map(cell)).collect());
    }
    table(&lines, cell_text)
}

/// Where the cells and corners go on the canvas.
struct Spacing {
    /// From one cell to the next, in lines and in characters.
    down: i64,
    across: i64,
    /// The rows of a board on which each starts half a cell left of the one above, and otherwise 0.
    slanting_rows: i64,
}

impl Spacing {
    fn place(&self, (row, column): Point, is_corner: bool) -> Point {
        let indent = if self.slanting_rows == 0 { 0 } else { (self.slanting_rows - row) * self.across / 2 };
        let back = i64::from(is_corner);
        (row * self.down - 1 - back, column * self.across + indent - back * self.across / 2)
    }
}

fn on_canvas(picture: &Picture, is_plain: bool) -> Option<String> {
    let text = |(&point, cell): (&Point, &Cell)| (point, cell_text(&cell.value));
    let cells: Vec<_> = picture.cells.iter().map(text).collect();
    let corners: Vec<_> = picture.corners.iter().map(text).collect();
    let labels = picture.lines.iter().filter_map(Line::label).map(|label| cell_text(label).width());
    let width = cells.iter().chain(&corners).map(|(_, text)| text.width()).chain(labels).max()?.max(1) as i64;
    let slanting_rows = if picture.shape == Shape::Grid { 0 } else { picture.rows };
    let has_corner_texts = picture.corners.values().any(|corner| !corner.is_empty());
    let even = |characters: i64| characters + characters % 2;
    let across = match (is_plain, slanting_rows) {
        (true, 0) => width + 1,
        (true, _) => even(width + 1),
        _ if has_corner_texts || picture.lines.iter().any(|line| line.label().is_some()) => 2 * width + 2,
        _ => even(width + 3),
    };
    let spacing = Spacing { down: if is_plain { 1 } else { 2 }, across, slanting_rows };
    let size = (picture.rows * spacing.down + 1, (picture.columns + slanting_rows / 2 + 2) * across);
    if size.0.checked_mul(size.1)? > limits::TEXT_BYTES as i64 {
        return None;
    }
    let mut canvas = Canvas::new(size.0, size.1);
    for line in &picture.lines {
        draw_line(&mut canvas, line, picture, &spacing)?;
    }
    let is_numeric = picture.cells.values().any(|cell| cell.value.is_number() && !matches!(cell.value, Value::Bool(_)));
    for ((point, text), cell) in cells.into_iter().zip(picture.cells.values()) {
        let (row, middle) = spacing.place(point, false);
        let slack = width - text.width() as i64;
        match canvas.arms((row, middle)) {
            0 if is_plain => canvas.write((row, middle - width / 2 + if is_numeric { slack } else { 0 }), text),
            2.. if cell.is_empty() && slanting_rows == 0 => {}
            1.. if cell.is_empty() && slanting_rows == 0 => canvas.write((row, middle), "o".into()),
            _ => write_centred(&mut canvas, (row, middle), text),
        }
    }
    for ((point, text), corner) in corners.into_iter().zip(picture.corners.values()) {
        let point = spacing.place(point, true);
        if !corner.is_empty() {
            write_centred(&mut canvas, point, text);
        } else if picture.cells.is_empty() && canvas.arms(point) == 0 {
            canvas.write(point, "·".into());
        }
    }
    Some(canvas.finish())
}

fn draw_line(canvas: &mut Canvas, line: &Line, picture: &Picture, spacing: &Spacing) -> Option<()> {
    let [from, to] = line.ends;
    let (down, across) = (to.0 - from.0, to.1 - from.1);
    let is_straight = down == 0 || (across == 0 && picture.shape == Shape::Grid);
    if !is_straight && (down.abs() > 1 || across.abs() > 1) {
        return None;
    }
    let [mut from, mut to] = line.ends.map(|end| spacing.place(end, line.on_corners));
    let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
    let is_off = |(row, column): Point| !(1..=picture.rows).contains(&row) || !(1..=picture.columns).contains(&column);
    if is_straight && !line.on_corners && is_off(line.ends[1]) {
        (from, to) = (middle, from);
    }
    canvas.line(from, to, line.is_double())?;
    if let Some(label) = line.label().or((line.is_double() && !is_straight).then_some(&line.value)) {
        write_centred(canvas, middle, cell_text(label));
    }
    Some(())
}

fn write_centred(canvas: &mut Canvas, (row, middle): Point, text: String) {
    canvas.write((row, middle - text.width() as i64 / 2), text);
}
