//! Draws a scene: fills first, then the board, lines, figures, and last whatever is written.

use super::drawing::{Drawing, Spot};
use super::lattice::Lattice;
use super::sheet;
use super::style::{ANSWER, CELL, Colour, FAINT, Font, INK, PAPER, Pen, SHADE, TINTS};
use crate::render::scene::{Area, Mark, Place, Position, Scene, cell_at};
use crate::render::scenery::areas::Areas;
use crate::symbol::{Form, Stroke, Symbol};
use crate::value::Point;
use rustc_hash::FxHashMap;

pub const SQUARES: Lattice = Lattice { pitch: (CELL, CELL), is_hexagonal: false };
/// The side of a cell of a piece in the bank, in pixels.
const BANK_CELL: f64 = 14.0;

pub struct Stage<'a> {
    pub scene: &'a Scene,
    pub canvas: Drawing,
    /// The colour that lies at the middle of a figure, and over a whole cell, by [`Place::key_of`].
    pub figures: FxHashMap<Point, Colour>,
    pub fills: FxHashMap<Point, Colour>,
    /// The values that have been given a tint.
    tinted: Vec<&'a str>,
}

pub fn draw(scene: &Scene) -> Drawing {
    let (figures, fills) = Default::default();
    let mut stage = Stage { scene, canvas: Drawing::default(), figures, fills, tinted: vec![] };
    for (mark, symbol) in scene.symbols().filter(|(_, symbol)| symbol.shape.form == Form::Fill) {
        stage.fill(mark, symbol);
    }
    stage.shade_involved();
    stage.board();
    stage.areas();
    stage.frame();
    for is_clue in [true, false] {
        for (mark, symbol) in scene.symbols().filter(|(mark, _)| mark.is_clue == is_clue) {
            stage.line(mark, symbol);
        }
    }
    // An answer goes beneath a clue in its place.
    for is_clue in [false, true] {
        for (mark, symbol) in scene.symbols().filter(|(mark, _)| mark.is_clue == is_clue) {
            stage.figure(mark, symbol);
        }
    }
    stage.labels();
    stage.pencil();
    stage.ring_grounds();
    let mut captions = Drawing::default();
    for (line, caption) in scene.captions.iter().enumerate() {
        captions.text((0.0, 22.0 * line as f64), caption, Font::MARGIN);
    }
    let width = stage.canvas.size().0;
    let panels = [stage.canvas, bank(&scene.bank, width), captions];
    if panels[1..].iter().all(Drawing::is_empty) {
        panels.into_iter().next().unwrap_or_default()
    } else {
        sheet::stacked(&panels)
    }
}

pub fn spot((row, column): Position) -> Spot {
    ((column - 0.5) * CELL, (row - 0.5) * CELL)
}

pub fn ink(is_clue: bool) -> Colour {
    if is_clue { INK } else { ANSWER }
}

pub fn pen(symbol: &Symbol, colour: Colour, usual_width: f64) -> Pen {
    Pen { is_dashed: symbol.stroke == Stroke::Dashed, ..Pen::new(colour, usual_width * symbol.weight) }
}

fn as_one(cells: &[Point]) -> Areas {
    cells.iter().map(|&cell| (cell, 0)).collect()
}

impl<'a> Stage<'a> {
    /// The colour that the symbol's words give it.
    pub fn stated(&mut self, mark: &'a Mark, symbol: &Symbol) -> Option<Colour> {
        if !symbol.is_tinted {
            return symbol.colour;
        }
        let rank = match self.tinted.iter().position(|other| *other == mark.written) {
            _ if mark.written.is_empty() => mark.area.map_or(0, |area| area.number),
            Some(rank) => rank,
            None => {
                self.tinted.push(&mark.written);
                self.tinted.len() - 1
            }
        };
        Some(TINTS[rank % TINTS.len()])
    }

    /// White on a dark ground, and otherwise the colour of a clue or of an answer.
    pub fn legible(&self, mark: &Mark, place: Position, moved: Position) -> Colour {
        let ground = self.figures.get(&Place::key_of(moved)).or_else(|| self.fills.get(&Place::key_of(place)));
        if ground.is_some_and(|ground| ground.is_dark()) { PAPER } else { ink(mark.is_clue) }
    }

    fn fill(&mut self, mark: &'a Mark, symbol: &Symbol) {
        let colour = self.stated(mark, symbol).unwrap_or(if mark.is_clue { INK } else { SHADE });
        for cell in mark.place.points.iter().filter_map(|&point| cell_at(point).zip(Some(point))) {
            self.canvas.polygon(&SQUARES.outline(cell.0), colour);
            self.fills.insert(Place::key_of(cell.1), colour);
        }
    }

    fn board(&mut self) {
        for outline in self.scene.outlines(Form::is_board) {
            let cells: Areas = outline.cells.iter().copied().zip(0..).collect();
            let sides = SQUARES.borders(&cells);
            match outline.symbol.shape.form {
                Form::Grid => {
                    self.canvas.lines(sides, pen(outline.symbol, outline.symbol.colour.unwrap_or(FAINT), 1.0));
                }
                Form::Dots => {
                    let around = |&(row, column): &Point| {
                        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|to| ((row + to.0, column + to.1), 0))
                    };
                    for corner in outline.cells.iter().flat_map(around).collect::<Areas>().into_keys() {
                        self.canvas.circle(SQUARES.corner(corner), 2.2, outline.symbol.colour.unwrap_or(INK), None);
                    }
                }
                _ => sides.iter().flatten().for_each(|&corner| self.canvas.cover(corner)),
            }
        }
    }

    fn frame(&mut self) {
        for outline in self.scene.outlines(|form| form == Form::Grid) {
            self.canvas.lines(SQUARES.borders(&as_one(&outline.cells)), Pen::WALL);
        }
    }

    fn areas(&mut self) {
        for outline in self.scene.outlines(Form::is_area) {
            let (symbol, Area { is_clue, .. }, area) = (outline.symbol, outline.area, as_one(&outline.cells));
            let colour = symbol.colour.unwrap_or(ink(is_clue));
            match symbol.shape.form {
                Form::Room => self.canvas.lines(SQUARES.borders(&area), pen(symbol, colour, Pen::WALL.width)),
                Form::Cage => self.canvas.lines(SQUARES.inner_borders(&area, 0.09), Pen { colour, ..Pen::CAGE }),
                _ => {
                    let colour = symbol.colour.unwrap_or(if is_clue { INK } else { SHADE });
                    let next = |&(row, column): &Point| {
                        [(0, 0), (0, 1), (1, 0)].map(|to| [(row, column), (row + to.0, column + to.1)])
                    };
                    let joints = outline.cells.iter().flat_map(next).filter(|ends| area.contains_key(&ends[1]));
                    let width = 0.72 * CELL * symbol.size.unwrap_or(1.0);
                    self.canvas.lines(joints.map(|ends| ends.map(|end| SQUARES.centre(end))), Pen::new(colour, width));
                }
            }
        }
    }
}

/// In rows about as wide as the board.
pub fn bank(pieces: &[Vec<Point>], width: f64) -> Drawing {
    let lattice = Lattice { pitch: (BANK_CELL, BANK_CELL), is_hexagonal: false };
    let (mut bank, (mut left, mut top, mut bottom)) = (Drawing::default(), (0.0, 0.0, 0.0_f64));
    for cells in pieces {
        let mut piece = Drawing::default();
        for &cell in cells {
            piece.polygon(&lattice.outline(cell), INK);
        }
        piece.lines(lattice.borders(&cells.iter().copied().zip(0..).collect()), Pen::new(PAPER, 1.0));
        if left > 0.0 && left + piece.size().0 > width {
            (left, top) = (0.0, bottom + BANK_CELL / 2.0);
        }
        bank.place(&piece, (left, top));
        (left, bottom) = (left + piece.size().0 + BANK_CELL, bottom.max(top + piece.size().1));
    }
    bank
}
