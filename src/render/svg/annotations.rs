//! Clues that have no white cell to themselves: in black cells, on sides and corners, and round the board.

use super::drawing::Drawing;
use super::lattice::Lattice;
use super::marks;
use super::style::{Anchor, CELL, Face, Font, INK, PAPER, Pen};
use crate::render::layer::Source;
use crate::render::scenery::Scenery;
use crate::render::scenery::backdrop::Backdrop;
use crate::render::text::cell_text;
use crate::value::{Keys, Point, Value};

pub fn draw_headings(canvas: &mut Drawing, lattice: Lattice, [rows, columns]: [&Keys; 2], font_size: f64) {
    let font = Font { size: font_size.min(Font::MARGIN.size), ..Font::CAPTION };
    for (row, key) in (1..).zip(rows.as_slice()) {
        canvas.text(lattice.within((row, 1), (-0.65, 0.0)), &key.to_string(), font.anchored(Anchor::End));
    }
    for (column, key) in (1..).zip(columns.as_slice()) {
        canvas.text(lattice.within((1, column), (0.0, -0.85)), &key.to_string(), font);
    }
}

pub fn draw_within(canvas: &mut Drawing, lattice: Lattice, backdrop: &Backdrop) {
    for (point, value) in &backdrop.notes {
        let (text, font) = (cell_text(value), Font::new(10.0, INK, Face::Bold).anchored(Anchor::Start));
        let (x, y) = lattice.within(*point, (-0.43, -0.32));
        let right = x + 0.85 * font.width(&text);
        canvas.polygon(&[(x - 1.0, y - 5.0), (right, y - 5.0), (right, y + 5.0), (x - 1.0, y + 5.0)], PAPER);
        canvas.text((x, y), &text, font);
    }
    for (point, value) in &backdrop.corners {
        draw_corner(canvas, lattice, *point, value, Source::Fixed);
    }
    for ((row, column), value) in &backdrop.signs {
        let (x, y) = lattice.within((1, 1), ((column - 1) as f64 / 2.0, (row - 1) as f64 / 2.0));
        let text = cell_text(value);
        canvas.circle((x, y), if text == "o" { 5.0 } else { 7.0 }, PAPER, (text == "o").then_some(Pen::OUTLINE));
        // Letters make poor chevrons, so these are drawn towards their tips.
        let (across, down) = match &*text {
            "o" => continue,
            "<" => (-1.0, 0.0),
            ">" => (1.0, 0.0),
            "^" => (0.0, -1.0),
            "v" => (0.0, 1.0),
            _ => {
                canvas.text((x, y), &text, Font::new(12.0, INK, Face::Bold));
                continue;
            }
        };
        let arm = |side: f64| (x - 3.0 * across + side * down, y - 3.0 * down + side * across);
        canvas.lines([5.0, -5.0].map(|side| [arm(side), (x + 3.0 * across, y + 3.0 * down)]), Pen::new(INK, 2.0));
    }
}

/// The rim of a picture, or else the totals of the lines.
pub fn draw_margin(canvas: &mut Drawing, lattice: Lattice, scenery: &Scenery) {
    for (point, value) in &scenery.backdrop.margin {
        canvas.text(lattice.centre(*point), &cell_text(value), Font::MARGIN);
    }
    for (&point, numbers) in scenery.totals.iter().filter(|_| scenery.backdrop.margin.is_empty()) {
        for (place, number) in (if numbers.is_empty() { &[0] } else { &numbers[..] }).iter().rev().enumerate() {
            let out = (0.6 * place as f64 - 0.1) * if point.0 == 0 || point.1 == 0 { -1.0 } else { 1.0 };
            let is_beside_a_row = (1..=scenery.size.0).contains(&point.0);
            let spot = lattice.within(point, if is_beside_a_row { (out, 0.0) } else { (0.0, out) });
            canvas.text(spot, &number.to_string(), Font::MARGIN);
        }
    }
}

/// The clue in a black cell. `#` and `X` are none, `/` is a diagonal, and `a\b` has one on either hand of a diagonal.
pub fn draw_block(canvas: &mut Drawing, lattice: Lattice, point: Point, value: &Value) {
    let text = cell_text(value);
    let font = |size| Font::new(size, PAPER, Face::Bold);
    let diagonal = |slope: f64| [[-0.5, 0.5].map(|end| lattice.within(point, (end, slope * end)))];
    if let Some((below, above)) = text.split_once('\\') {
        canvas.lines(diagonal(1.0), Pen::GRID);
        for (half, offset) in [(below, (-0.2, 0.25)), (above, (0.2, -0.25))] {
            canvas.text(lattice.within(point, offset), half, font(13.0));
        }
    } else if text == "/" {
        canvas.lines(diagonal(-1.0), Pen::GRID);
    } else if !matches!(&*text, "#" | "X" | "x") {
        canvas.text(lattice.centre(point), &text, font(marks::fit([value].into_iter(), 0.75 * CELL).0));
    }
}

pub fn draw_corner(canvas: &mut Drawing, lattice: Lattice, point: Point, value: &Value, source: Source) {
    match value {
        Value::Bool(_) => canvas.circle(lattice.corner(point), 0.15 * CELL, marks::colour(source), None),
        _ => marks::token(canvas, lattice.corner(point), 0.26 * CELL, value, marks::font(source, 14.0)),
    }
}
