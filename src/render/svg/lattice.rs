//! Where the cells of a flat board lie, and the borders between areas of them.

use super::drawing::Spot;
use crate::render::scenery::areas::{Areas, moved};
use crate::value::Point;

/// Clockwise: each corner of a cell, in cells from its centre, and the step across the side that starts there.
const SQUARE: [(Spot, Point); 4] =
    [((-0.5, -0.5), (-1, 0)), ((0.5, -0.5), (0, 1)), ((0.5, 0.5), (1, 0)), ((-0.5, 0.5), (0, -1))];
const HEXAGON: [(Spot, Point); 6] = [
    ((0.0, -2.0 / 3.0), (-1, 0)),
    ((0.5, -1.0 / 3.0), (0, 1)),
    ((0.5, 1.0 / 3.0), (1, 1)),
    ((0.0, 2.0 / 3.0), (1, 0)),
    ((-0.5, 1.0 / 3.0), (0, -1)),
    ((-0.5, -1.0 / 3.0), (-1, -1)),
];

#[derive(Clone, Copy)]
pub struct Lattice {
    /// From one column to the next, and from one row to the next.
    pub pitch: Spot,
    /// Whether each row starts half a cell left of the one above.
    pub is_hexagonal: bool,
}

impl Lattice {
    pub fn centre(self, point: Point) -> Spot {
        self.within(point, (0.0, 0.0))
    }

    /// The top left of a square cell.
    pub fn corner(self, point: Point) -> Spot {
        self.within(point, SQUARE[0].0)
    }

    /// A spot that is given in cells from a cell's centre.
    pub fn within(self, (row, column): Point, (x, y): Spot) -> Spot {
        let slant = if self.is_hexagonal { row as f64 / 2.0 } else { 0.0 };
        ((column as f64 - slant - 0.5 + x) * self.pitch.0, (row as f64 - 0.5 + y) * self.pitch.1)
    }

    pub fn outline(self, point: Point) -> Vec<Spot> {
        self.shape().iter().map(|&(corner, _)| self.within(point, corner)).collect()
    }

    /// Each side that has different areas, or an area and none, on its two hands.
    pub fn borders(self, areas: &Areas) -> Vec<[Spot; 2]> {
        let (shape, mut borders) = (self.shape(), vec![]);
        for (&point, area) in areas {
            for (side, &(corner, step)) in shape.iter().enumerate() {
                if areas.get(&moved(point, step)).is_none_or(|other| other > area) {
                    borders.push([corner, shape[(side + 1) % shape.len()].0].map(|end| self.within(point, end)));
                }
            }
        }
        borders
    }

    /// The outline of each area of square cells, drawn `inset` cells inside it.
    pub fn inner_borders(self, areas: &Areas, inset: f64) -> Vec<[Spot; 2]> {
        let mut borders = vec![];
        for (&point, area) in areas {
            let is_inside = |other| areas.get(&other) == Some(area);
            for (_, out) in SQUARE.into_iter().filter(|&(_, out)| !is_inside(moved(point, out))) {
                let end = |along: Point| {
                    let reach = match (is_inside(moved(point, along)), is_inside(moved(moved(point, along), out))) {
                        (false, _) => 0.5 - inset,
                        (true, false) => 0.5,
                        (true, true) => 0.5 + inset,
                    };
                    let offset = |out: i64, along: i64| out as f64 * (0.5 - inset) + along as f64 * reach;
                    self.within(point, (offset(out.1, along.1), offset(out.0, along.0)))
                };
                borders.push([end((out.1, out.0)), end((-out.1, -out.0))]);
            }
        }
        borders
    }

    fn shape(self) -> &'static [(Spot, Point)] {
        if self.is_hexagonal { &HEXAGON } else { &SQUARE }
    }
}
