//! Draws a scene in characters.

use super::canvas::Canvas;
use super::cell::cell_text;
use crate::limits;
use crate::render::scene::{Emphasis, Mark, Place, Position, Scene, Sort, Tone, cell_at, position};
use crate::symbol::{Form, Stroke, Symbol};
use crate::value::{Point, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

/// Places are counted in half cells here.
fn halves((row, column): Position) -> Point {
    ((2.0 * row).round() as i64, (2.0 * column).round() as i64)
}

#[derive(Default)]
struct Sketch {
    texts: BTreeMap<Point, String>,
    /// Each with whether it is double.
    lines: Vec<([Point; 2], bool)>,
    /// What stands where there is nothing else: the dot of a cell or of a corner.
    dots: BTreeMap<Point, &'static str>,
    /// Lines and cages through listed cells, which are clearer in words.
    listed: String,
    /// Whether texts line up by their middles even on a plain grid.
    is_centred: bool,
}

/// `None` if it would pass the limit on a text.
pub fn draw(scene: &Scene) -> Option<String> {
    let mut sketch = Sketch::default();
    sketch.outlines(scene);
    for mark in &scene.marks {
        sketch.mark(mark);
    }
    sketch.highlight(scene);
    let mut out = sketch.board()? + &sketch.listed;
    for caption in &scene.captions {
        let _ = writeln!(out, "{caption}");
    }
    out.push_str(&bank(&scene.bank)?);
    Some(out)
}

impl Sketch {
    fn outlines(&mut self, scene: &Scene) {
        let has_cages = scene.symbols().any(|(_, symbol)| symbol.shape.form == Form::Cage);
        for outline in scene.outlines(|form| form.is_board() || matches!(form, Form::Room | Form::Cage)) {
            let (form, cells) = (outline.symbol.shape.form, BTreeSet::from_iter(&outline.cells));
            for &(row, column) in &outline.cells {
                let place = Place::point(position((row, column)));
                for step in [(-1, 0), (0, -1), (0, 1), (1, 0)] {
                    let side = place.side(Some(position(step))).map(halves);
                    match form {
                        Form::Dots => self.dots.extend(side.map(|corner| (corner, "·"))),
                        Form::Grid | Form::Bare => drop(self.dots.insert((2 * row, 2 * column), ".")),
                        _ if cells.contains(&(row + step.0, column + step.1)) => {}
                        _ => self.lines.push((side, has_cages && form == Form::Room)),
                    }
                }
            }
        }
    }

    fn mark(&mut self, mark: &Mark) {
        let place = &mark.place;
        let mut shown: Vec<&Symbol> = vec![];
        for symbol in &mark.symbols {
            let (form, is_double) = (symbol.shape.form, symbol.stroke == Stroke::Double);
            let ends = match (form, place.sort, symbol.toward.unwrap_or((-1.0, 0.0))) {
                (Form::Wall, ..) => Some(place.side(symbol.toward)),
                (Form::Spoke, _, (down, across)) => {
                    Some([place.middle(), (place.middle().0 + down / 2.0, place.middle().1 + across / 2.0)])
                }
                (_, Sort::Edge | Sort::Side, _) if form.is_path() => Some([place.points[0], place.points[1]]),
                (_, Sort::List, _) if form.is_path() => {
                    let cells: Vec<_> = place.points.iter().map(|(row, column)| format!("r{row}c{column}")).collect();
                    let _ = writeln!(self.listed, "{}: {}", symbol.shape.word, cells.join(" "));
                    continue;
                }
                _ => None,
            };
            self.lines.extend(ends.map(|ends| (ends.map(halves), is_double)));
            let is_silent =
                ends.is_some() || form.is_board() || (form.is_area() && (form != Form::Ship || mark.area.is_none()));
            shown.extend(Some(symbol).filter(|_| symbol.label.is_some() || !is_silent));
        }
        let has_one_label =
            place.sort != Sort::List || mark.symbols.iter().any(|it| it.shape.form.is_area() && it.label.is_some());
        for point in if has_one_label { vec![place.middle()] } else { place.points.clone() } {
            self.write(halves(point), &text(mark, &shown), cell_at(point).is_some());
        }
    }

    /// `[5]` is a conclusion, `(5)` a ground, and `*` another empty cell that is involved. `[-45]` rules out 4 and 5.
    fn highlight(&mut self, scene: &Scene) {
        let latest: BTreeMap<_, _> = scene.highlights.iter().map(|it| (halves(it.0), it.1)).collect();
        for (point, emphasis) in latest {
            let through = self.lines.iter().find(|([a, b], _)| (a.0 + b.0, a.1 + b.1) == (2 * point.0, 2 * point.1));
            let line = through
                .map(|([a, b], is_double)| ["│", "║", "─", "═"][2 * usize::from(a.0 == b.0) + usize::from(*is_double)]);
            let there = self.texts.get(&point).map(String::as_str).or(line);
            let text = match (emphasis, there) {
                (Emphasis::Conclusion, _) => format!("[{}]", there.unwrap_or(".")),
                (Emphasis::Ground, _) => format!("({})", there.unwrap_or(".")),
                (Emphasis::Involved, None) if point.0 % 2 == 0 && point.1 % 2 == 0 => "*".into(),
                (Emphasis::Involved, _) => continue,
            };
            self.texts.insert(point, text);
        }
        for pencil in &scene.pencil {
            let struck: Vec<_> = pencil.marks.iter().filter(|it| it.tone == Tone::Struck).map(|it| &*it.text).collect();
            let separator = if pencil.marks.iter().all(|mark| mark.text.width() == 1) { "" } else { "," };
            self.texts
                .extend((!struck.is_empty()).then(|| (halves(pencil.point), format!("[-{}]", struck.join(separator)))));
        }
        self.is_centred = !scene.highlights.is_empty();
    }

    /// What shares a cell is run together, unless it says the same.
    fn write(&mut self, point: Point, text: &str, is_cell: bool) {
        if !text.is_empty() {
            let there = self.texts.entry(point).or_default();
            let is_unclear =
                there.ends_with(|it: char| it.is_ascii_digit()) && text.starts_with(|it: char| it.is_ascii_digit());
            if there != text {
                there.extend([if is_unclear && is_cell { ":" } else { "" }, text]);
            }
        }
    }

    fn board(&self) -> Option<String> {
        let ends = self.lines.iter().flat_map(|line| &line.0);
        let points: Vec<Point> = self.texts.keys().chain(self.dots.keys()).chain(ends).copied().collect();
        let Some(&first) = points.first() else { return Some(String::new()) };
        let low = points.iter().fold(first, |low, point| (low.0.min(point.0), low.1.min(point.1)));
        let high = points.iter().fold(first, |high, point| (high.0.max(point.0), high.1.max(point.1)));
        let is_plain = self.lines.is_empty() && points.iter().all(|point| point.0 % 2 == 0 && point.1 % 2 == 0);
        let widest = |is_between: bool| {
            let texts = self.texts.iter().filter(|(point, _)| (point.1 % 2 != 0) == is_between);
            texts.map(|(_, text)| text.width() as i64).max().unwrap_or(1)
        };
        let (width, between) = (widest(false), widest(true));
        let (down, across) = if is_plain { (1, width + 1) } else { (2, (width + between + 3) / 2 * 2) };
        let spot = |(row, column): Point| ((row - low.0) * down / 2, (column - low.1) * across / 2 + across);
        let size = (spot(high).0 + 1, spot(high).1 + across);
        if size.0.checked_mul(size.1)? > limits::TEXT_BYTES as i64 {
            return None;
        }
        let mut canvas = Canvas::new(size.0, size.1);
        for &([from, to], is_double) in &self.lines {
            canvas.line(spot(from), spot(to), is_double);
        }
        for (&point, dot) in &self.dots {
            if canvas.arms(spot(point)) == 0 {
                canvas.write(spot(point), (*dot).into());
            }
        }
        for (&point, text) in &self.texts {
            let ((row, column), length) = (spot(point), text.width() as i64);
            canvas.write(
                (row, column - if is_plain && !self.is_centred { length - 1 } else { length / 2 }),
                text.clone(),
            );
        }
        Some(canvas.finish())
    }
}

/// A lone symbol's likeness, and otherwise the value as the clues spell it.
fn text(mark: &Mark, symbols: &[&Symbol]) -> String {
    let label = |label: &Value| match label {
        Value::Text(text) => text.as_str().replace(char::is_control, " "),
        Value::List(items) | Value::Tuple(items) => items.iter().map(cell_text).collect::<Vec<_>>().join(","),
        _ => cell_text(label),
    };
    let each = |symbol: &&Symbol| match (&symbol.label, symbol.glyph()) {
        (Some(value), _) => label(value),
        (_, Some(glyph)) => glyph.into(),
        _ if symbol.shape.form == Form::Fill => "░".into(),
        _ => symbol.shape.glyphs.chars().take(1).collect(),
    };
    match symbols {
        [only] if only.glyph().is_some() => each(only),
        [_, ..] if !matches!(&*mark.written, "" | "#") => mark.written.replace(char::is_control, " "),
        _ => symbols.iter().map(each).collect(),
    }
}

/// The pieces side by side.
fn bank(pieces: &[Vec<Point>]) -> Option<String> {
    let (mut sketch, mut left) = (Sketch::default(), 0);
    for cells in pieces {
        sketch.texts.extend(cells.iter().map(|&(row, column)| ((2 * row, 2 * (left + column)), "#".into())));
        left += 1 + cells.iter().map(|cell| cell.1).max().unwrap_or(0);
    }
    Some(if pieces.is_empty() { String::new() } else { format!("\n{}", sketch.board()?) })
}
