//! How one value looks, in a cell or along an edge.

use super::drawing::{Drawing, Spot};
use super::style::{ANSWER, CELL, Colour, FAINT, Face, Font, INK, PAPER, Pen};
use crate::render::layer::Source;
use crate::render::text::cell_text;
use crate::value::Value;

const LARGEST_FONT: f64 = 22.0;
/// Cells grow, if their texts would need a smaller font than this.
const SMALLEST_FONT: f64 = 13.0;
/// Radii, in pixels.
const BULB: f64 = 0.36 * CELL;
const DOT: f64 = 4.5;

pub fn colour(source: Source) -> Colour {
    if source.is_clue() { INK } else { ANSWER }
}

pub fn font(source: Source, size: f64) -> Font {
    Font::new(size, colour(source), if source.is_clue() { Face::Bold } else { Face::Regular })
}

/// A size of font, and the width of the widest value in it, which is at most `room` if that can be done.
pub fn fit<'a>(values: impl Iterator<Item = &'a Value>, room: f64) -> (f64, f64) {
    let widest = values.map(|value| font(Source::Fixed, 1.0).width(&cell_text(value))).fold(0.0, f64::max);
    let size = (room / widest).clamp(SMALLEST_FONT, LARGEST_FONT);
    (size, size * widest)
}

pub fn cross(drawing: &mut Drawing, (x, y): Spot) {
    let arms = [4.0, -4.0].map(|rise| [(x - 4.0, y - rise), (x + 4.0, y + rise)]);
    drawing.lines(arms, Pen::OUTLINE);
}

/// A value in a circle, which hides any line beneath it.
pub fn token(drawing: &mut Drawing, centre: Spot, radius: f64, value: &Value, font: Font) {
    drawing.circle(centre, radius, PAPER, Some(Pen::OUTLINE));
    let text = cell_text(value);
    let size = font.size * (1.6 * radius / font.width(&text)).min(1.0);
    drawing.text(centre, &text, Font { size, ..font });
}

pub fn is_stone(text: &str) -> bool {
    matches!(text, "B" | "W")
}

pub fn stone(drawing: &mut Drawing, centre: Spot, radius: f64, text: &str) {
    drawing.circle(centre, radius, if text == "B" { INK } else { PAPER }, Some(Pen::OUTLINE));
}

/// The line for an edge's value: double for 2, and labelled if it is more than a truth or a count of lines. A stone
/// is a dot with no line, and a constant edge from a cell to itself is a bulb.
pub fn edge(drawing: &mut Drawing, [from, to]: [Spot; 2], value: &Value, source: Source, pen: Pen) {
    let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
    match value {
        _ if source == Source::Denied => cross(drawing, middle),
        _ if from == to && source == Source::Fixed => drawing.circle(from, BULB, pen.colour, None),
        Value::Text(stone) if is_stone(stone.as_str()) => self::stone(drawing, middle, DOT, stone.as_str()),
        Value::Int(2) => {
            let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
            let (x, y) = ((from.1 - to.1) / length, (to.0 - from.0) / length);
            let beside = |gap: f64| [from, to].map(|end| (end.0 + x * gap, end.1 + y * gap));
            drawing.lines([beside(pen.width), beside(-pen.width)], pen);
        }
        Value::Bool(_) | Value::Int(1) => drawing.lines([[from, to]], pen),
        _ => {
            let (text, font) = (cell_text(value), font(source, 11.0));
            drawing.lines([[from, to]], if pen.colour == FAINT { Pen::LINK } else { pen });
            drawing.circle(middle, (font.width(&text) / 2.0 + 3.0).min(CELL / 2.0), PAPER, None);
            drawing.text(middle, &text, font);
        }
    }
}

/// Constant lines through cells are pale and broad, so that values can be read on top of them.
pub fn pen(source: Source, on_corners: bool) -> Pen {
    match (source, on_corners) {
        (Source::Fixed, true) => Pen::WALL,
        (Source::Fixed, false) => Pen::new(FAINT, 6.0),
        _ => Pen::new(colour(source), 3.5),
    }
}
