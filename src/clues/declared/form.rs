//! How the layers of clues in one param are laid out as pictures.

use super::spelling::Meaning;
use super::{Marks, Spelling};
use crate::clues::Division;
use crate::clues::table::Page;
use crate::clues::vocabulary::{Vocabulary, is_box_drawing, is_empty_mark};
use crate::value::{Keys, Value, composed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

/// Where the clues of a layer lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Cells,
    /// Each cell has the name of its room.
    Rooms,
    /// Rooms, which may leave cells out.
    Cages,
    /// One value for each room of the layer at this position, written in any of its cells.
    InRooms(usize),
    /// Between neighbouring cells.
    Edges,
    /// Every cell, edge and inner corner alike, on a grid of twice the scale.
    Points,
    Corners,
    Margin(Side),
    /// Under headings.
    Keys,
}

pub struct Layer {
    pub name: String,
    pub place: Place,
    pub spelling: Spelling,
    /// The headings, for [`Place::Keys`].
    pub keys: Option<Keys>,
}

pub struct Form {
    pub layers: Vec<Layer>,
    /// The marks for a cell that is no part of the board.
    pub holes: Vec<String>,
    pub(super) pictures: Vec<Picture>,
}

/// The positions of the layers that share a picture.
#[derive(Default)]
pub(super) struct Picture {
    /// The layer that fills it, apart from margins and edges.
    pub main: Option<usize>,
    pub edges: Option<usize>,
    /// By [`Side`].
    pub margins: [Option<usize>; 4],
}

/// The marks of one picture.
pub(super) struct PictureMarks<'a> {
    form: &'a Form,
    picture: &'a Picture,
}

/// What a picture that has a row between each two rows is drawn with.
pub(super) const LATTICE: &str = "|-+";

impl Form {
    /// Edges and margins join the picture of cells before them, if it has room. Every other layer starts a picture.
    pub fn new(layers: Vec<Layer>, holes: Vec<String>) -> Self {
        let mut pictures = Vec::<Picture>::new();
        for (position, layer) in layers.iter().enumerate() {
            let has_cells = |last: &Picture| last.main.is_none_or(|main| layers[main].place.is_on_cells());
            let has_room = |last: &Picture| match layer.place {
                Place::Edges => last.edges.is_none(),
                Place::Margin(side) => last.margins[side as usize].is_none(),
                _ => false,
            };
            let mut picture = pictures.pop_if(|last| has_cells(last) && has_room(last)).unwrap_or_default();
            *match layer.place {
                Place::Edges => &mut picture.edges,
                Place::Margin(side) => &mut picture.margins[side as usize],
                _ => &mut picture.main,
            } = Some(position);
            pictures.push(picture);
        }
        Self { layers, holes, pictures }
    }

    /// How the sets of clues in a file of many follow each other.
    pub fn division(&self) -> Division<'_> {
        Division::Pictures(Box::new(|text| self.page(text)), self.pictures.len())
    }

    pub(super) fn page(&self, text: &str) -> Page {
        let marks: Vec<_> = self.pictures.iter().map(|picture| self.marks_of(picture)).collect();
        Page::read(text, &marks.iter().map(|marks| marks as &dyn Vocabulary).collect::<Vec<_>>())
    }

    pub(super) fn marks_of<'a>(&'a self, picture: &'a Picture) -> PictureMarks<'a> {
        PictureMarks { form: self, picture }
    }

    pub(super) fn main_place(&self, picture: &Picture) -> Place {
        picture.main.map_or(Place::Cells, |main| self.layers[main].place)
    }

    pub(super) fn is_lattice(&self, picture: &Picture) -> bool {
        picture.edges.is_some() || self.main_place(picture) == Place::Points
    }

    /// A name of a room keeps its case, as there are few enough letters for them.
    pub(super) fn is_hole(&self, piece: &str, layer: &Layer) -> bool {
        let is_name = matches!(layer.spelling.marks, Marks::Names);
        let is_alike = |hole: &String| {
            !is_name && hole.eq_ignore_ascii_case(piece) && layer.spelling.meaning(piece) == Meaning::Foreign
        };
        self.holes.iter().any(|hole| hole == piece || is_alike(hole))
    }
}

impl Place {
    pub fn is_on_cells(self) -> bool {
        matches!(self, Self::Cells | Self::InRooms(_)) || self.is_rooms()
    }

    pub fn is_rooms(self) -> bool {
        matches!(self, Self::Rooms | Self::Cages)
    }
}

impl Layer {
    /// The key that a heading names.
    pub(super) fn key(&self, heading: &str) -> Option<&Value> {
        let keys = || self.keys.iter().flat_map(Keys::as_slice);
        let alike = || keys().find(|key| key.to_string().to_lowercase() == heading.to_lowercase());
        keys().find(|key| key.to_string() == heading).or_else(alike)
    }
}

impl PictureMarks<'_> {
    fn layers(&self) -> impl Iterator<Item = &Layer> {
        let Picture { main, edges, margins } = self.picture;
        [main, edges].into_iter().chain(margins).flatten().map(|&position| &self.form.layers[position])
    }
}

impl Vocabulary for PictureMarks<'_> {
    fn is_mark(&self, piece: &str) -> bool {
        let piece = &*composed(piece);
        let is_own = |layer: &Layer| {
            layer.spelling.meaning(piece) != Meaning::Foreign
                || self.form.is_hole(piece, layer)
                || layer.key(piece).is_some()
        };
        is_empty_mark(piece)
            || (self.form.is_lattice(self.picture) && piece.len() == 1 && LATTICE.contains(piece))
            || self.layers().any(is_own)
    }

    fn uses(&self, character: char) -> bool {
        // One box-drawing character among the values makes them all marks, known or not.
        let is_own =
            |layer: &Layer| layer.spelling.uses(character) || (is_box_drawing(character) && layer.spelling.uses('─'));
        (self.form.is_lattice(self.picture) && LATTICE.contains(character)) || self.layers().any(is_own)
    }

    fn is_open(&self) -> bool {
        self.form.main_place(self.picture).is_rooms()
    }
}
