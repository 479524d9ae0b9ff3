//! Draws layers on a board of square or hexagonal cells.

use super::annotations::{self, draw_block, draw_corner};
use super::drawing::Drawing;
use super::lattice::Lattice;
use super::marks;
use super::style::{CELL, Face, Font, INK, PAPER, Pen, SHADE, TINTS};
use crate::render::layer::{Layer, Source, overlaid};
use crate::render::picture::{Cell, Picture};
use crate::render::scenery::Scenery;
use crate::render::scenery::areas::{Areas, areas_of};
use crate::render::text::cell_text;
use crate::value::{Point, Shape, Value};

/// In cells.
const CAGE_INSET: f64 = 0.09;
/// The radius of a stone, or of a truth that is not shading.
const DISC: f64 = 0.32 * CELL;

/// `None` unless every key of every layer has a place on one flat board.
pub fn draw(layers: &[Layer], scenery: Option<&Scenery>) -> Option<Drawing> {
    let bare = overlaid(layers).filter(|picture| picture.shape != Shape::Ring)?;
    let has = |source| layers.iter().any(|layer| layer.source == source);
    let is_grid = bare.shape == Shape::Grid && bare.layer_width.is_none();
    let fits = |scenery: &&Scenery| is_grid && scenery.size == (bare.rows, bare.columns);
    let scenery = scenery.filter(fits).filter(|_| has(Source::Found) || has(Source::Derived));
    // A `show` that has constants in it has chosen which clues to draw on the board.
    let implied = scenery.filter(|_| !has(Source::Fixed));
    let layers = [implied.map_or(&[][..], |scenery| &scenery.backdrop.layers), layers].concat();
    let mut board = Board::new(&layers)?;
    let (boxes, rooms) = (scenery.and_then(|it| it.boxes.as_ref()), implied.and_then(|it| it.backdrop.rooms.as_ref()));
    let pieces = board.pieces().filter(|_| boxes.or(rooms).is_none());
    board.fill_cells(pieces.as_ref());
    board.rule();
    board.divide(boxes.or(pieces.as_ref()), rooms);
    board.draw_lines();
    board.draw_values(implied.is_some_and(|scenery| !scenery.backdrop.notes.is_empty()));
    if let Some((rows, columns)) = &board.picture.headings {
        annotations::draw_headings(&mut board.canvas, board.lattice, [rows, columns], board.font_size);
    }
    board.number_layers();
    if let Some(scenery) = implied {
        annotations::draw_within(&mut board.canvas, board.lattice, &scenery.backdrop);
    }
    if let Some(scenery) = scenery {
        annotations::draw_margin(&mut board.canvas, board.lattice, scenery);
    }
    Some(board.canvas)
}

struct Board<'a> {
    layers: &'a [Layer],
    picture: Picture,
    /// The constant layers alone, which show through shading.
    constants: Option<Picture>,
    /// The cells that hold a clue where the solver has no cell. They are black.
    blocks: Vec<Point>,
    lattice: Lattice,
    font_size: f64,
    canvas: Drawing,
}

impl<'a> Board<'a> {
    fn new(layers: &'a [Layer]) -> Option<Self> {
        let picture = overlaid(layers)?;
        let is_open = |layer: &&Layer| !layer.source.is_clue() && layer.map.board().is_some() && !layer.is_over_edges();
        let open = overlaid(layers.iter().filter(is_open)).filter(|open| !open.cells.is_empty());
        let is_block = |(point, cell): &(&Point, &Cell)| {
            text_of(&cell.value) == Some("#")
                || (!cell.is_empty() && open.as_ref().is_some_and(|open| !open.cells.contains_key(point)))
        };
        let blocks: Vec<_> = picture.cells.iter().filter(is_block).map(|(&point, _)| point).collect();
        let written = picture.cells.iter().filter(|cell| !is_block(cell)).map(|(_, cell)| &cell.value);
        let headings = picture.headings.iter().flat_map(|(_, columns)| columns.as_slice());
        let (font_size, widest) = marks::fit(written.chain(headings), 0.75 * CELL);
        let (width, is_hexagonal) = (CELL.max((widest + 0.25 * CELL).round()), picture.shape != Shape::Grid);
        let pitch = if is_hexagonal { (1.15 * width, width) } else { (width, CELL) };
        let constants = overlaid(layers.iter().filter(|layer| layer.source == Source::Fixed));
        let lattice = Lattice { pitch, is_hexagonal };
        Some(Self { layers, picture, constants, blocks, lattice, font_size, canvas: Drawing::default() })
    }

    /// Whether truths are shaded cells, as on a plain grid, and not discs.
    fn shades(&self) -> bool {
        let Picture { rows, columns, cells, layer_width, .. } = &self.picture;
        let gaps = layer_width.map_or(0, |width| columns / (width + 1));
        !self.lattice.is_hexagonal && self.blocks.is_empty() && cells.len() as i64 == rows * (columns - gaps)
    }

    fn number_layers(&mut self) {
        let Some(width) = self.picture.layer_width else { return };
        for (number, column) in (1..).zip((1..=self.picture.columns).step_by(width as usize + 1)) {
            let spot = self.lattice.within((0, column), ((width - 1) as f64 / 2.0, 0.1));
            self.canvas.text(spot, &format!("layer {number}"), Font::CAPTION);
        }
    }

    /// Whether the solver's lines run along the cells' sides, or else through the cells.
    fn has_paths(&self, on_corners: bool) -> bool {
        self.layers.iter().any(|layer| {
            let is_drawn = layer.source == Source::Found || (layer.source == Source::Derived && !on_corners);
            is_drawn && layer.is_over_edges() && layer.board().is_some_and(|board| board.is_corners() == on_corners)
        })
    }

    /// Whether every cell has a value, so that circles round them would hide the lines.
    fn is_crowded(&self) -> bool {
        !self.picture.cells.values().any(Cell::is_empty)
    }

    /// Whether every text in the picture is of this kind.
    fn uses_only(&self, is_of_kind: fn(&str) -> bool) -> bool {
        self.picture.cells.values().filter_map(|cell| text_of(&cell.value)).all(is_of_kind)
    }

    /// The areas that the values mark out, as in a tiling.
    fn pieces(&self) -> Option<Areas> {
        let cells = self.picture.cells.iter().map(|(&point, cell)| (point, &cell.value));
        areas_of(cells).filter(|_| self.picture.lines.is_empty())
    }

    fn fill_cells(&mut self, pieces: Option<&Areas>) {
        for (&point, piece) in pieces.into_iter().flatten() {
            self.canvas.polygon(&self.lattice.outline(point), TINTS[piece % TINTS.len()]);
        }
        for &point in &self.blocks {
            self.canvas.polygon(&self.lattice.outline(point), INK);
        }
        let shades = self.shades();
        for (&point, cell) in &self.picture.cells {
            let source = self.layers[cell.layer].source;
            if shades && matches!(cell.value, Value::Bool(true)) && source != Source::Denied {
                self.canvas.polygon(&self.lattice.outline(point), if source.is_clue() { INK } else { SHADE });
            }
        }
    }

    /// A dot at each corner if lines are to join them, and otherwise the sides of the cells.
    fn rule(&mut self) {
        if self.has_paths(true) {
            for &point in self.picture.corners.keys() {
                self.canvas.circle(self.lattice.corner(point), 2.2, INK, None);
            }
            return;
        }
        let cells: Areas = self.picture.cells.keys().copied().zip(0..).collect();
        self.canvas.lines(self.lattice.borders(&cells), Pen::GRID);
        let whole: Areas = cells.into_keys().map(|point| (point, 0)).collect();
        self.canvas.lines(self.lattice.borders(&whole), Pen::WALL);
    }

    /// Rooms have thick walls, unless boxes have those. Then they are dashed cages.
    fn divide(&mut self, boxes: Option<&Areas>, rooms: Option<&Areas>) {
        let Some(walled) = boxes.or(rooms) else { return };
        self.canvas.lines(self.lattice.borders(walled), Pen::WALL);
        let cages = rooms.map(|rooms| self.lattice.inner_borders(rooms, CAGE_INSET)).unwrap_or_default();
        if cages != self.lattice.inner_borders(walled, CAGE_INSET) {
            self.canvas.lines(cages, Pen::CAGE);
        }
    }

    fn draw_lines(&mut self) {
        let (lattice, is_crowded) = (self.lattice, self.is_crowded());
        for line in self.picture.lines.iter().rev() {
            let source = self.layers[line.layer].source;
            let mut ends = line.ends.map(|end| if line.on_corners { lattice.corner(end) } else { lattice.centre(end) });
            if !line.on_corners && !self.picture.cells.contains_key(&line.ends[1]) {
                ends[1] = (ends[0].0.midpoint(ends[1].0), ends[0].1.midpoint(ends[1].1));
            }
            let is_band = is_crowded && !line.on_corners && !source.is_clue() && matches!(line.value, Value::Bool(_));
            let pen = if is_band { Pen::BAND } else { marks::pen(source, line.on_corners) };
            marks::edge(&mut self.canvas, ends, &line.value, source, pen);
        }
    }

    fn draw_values(&mut self, has_notes: bool) {
        let (has_stones, has_diagonals) =
            (self.uses_only(marks::is_stone), self.uses_only(|text| matches!(text, "/" | "\\")));
        let (shades, has_paths) = (self.shades(), self.has_paths(false) && !self.is_crowded());
        let Self { canvas, lattice, .. } = self;
        let (size, offset) =
            if has_notes { (0.85 * self.font_size, (0.04, 0.1)) } else { (self.font_size, (0.0, 0.0)) };
        for (&point, cell) in self.picture.cells.iter().filter(|(_, cell)| !cell.is_empty()) {
            let (source, centre) = (self.layers[cell.layer].source, lattice.centre(point));
            let font = marks::font(source, size);
            match (&cell.value, text_of(&cell.value)) {
                (value, _) if self.blocks.binary_search(&point).is_ok() => draw_block(canvas, *lattice, point, value),
                (Value::Bool(_), _) => {
                    match source {
                        Source::Denied => marks::cross(canvas, centre),
                        _ if shades => {}
                        _ => canvas.circle(centre, DISC, marks::colour(source), None),
                    }
                    let beneath = self.constants.as_ref().and_then(|constants| constants.cells.get(&point));
                    if let Some(cell) = beneath.filter(|cell| !matches!(cell.value, Value::Blank | Value::Bool(_))) {
                        let colour = if source == Source::Denied { INK } else { PAPER };
                        canvas.text(centre, &cell_text(&cell.value), Font::new(size, colour, Face::Bold));
                    }
                }
                (_, Some(stone)) if has_stones => marks::stone(canvas, centre, DISC, stone),
                (_, Some(diagonal)) if has_diagonals && !lattice.is_hexagonal => {
                    let rise = if diagonal == "/" { 0.5 } else { -0.5 };
                    let ends = [(-0.5, rise), (0.5, -rise)].map(|end| lattice.within(point, end));
                    canvas.lines([ends], Pen::new(marks::colour(source), 3.0));
                }
                (value, _) if has_paths => marks::token(canvas, centre, 0.38 * CELL, value, font),
                (value, _) => canvas.text(lattice.within(point, offset), &cell_text(value), font),
            }
        }
        for (&point, corner) in self.picture.corners.iter().filter(|(_, corner)| !corner.is_empty()) {
            draw_corner(canvas, *lattice, point, &corner.value, self.layers[corner.layer].source);
        }
    }
}

fn text_of(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { Some(text.as_str()) } else { None }
}
