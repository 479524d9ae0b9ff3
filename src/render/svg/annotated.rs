//! The pictures of the setter's commands: boards with places marked, over some words.

use super::drawing::Drawing;
use super::{Painter, sheet, stage};
use crate::diagnostic::Halt;
use crate::program::Role;
use crate::render::groups::visible;
use crate::render::layer::Source;
use crate::render::scene::{Emphasis, Place, Scene};
use crate::value::Value;

impl Painter {
    /// A scene over a sentence.
    pub fn explained(&self, scene: &Scene, sentence: &str) -> String {
        let picture = stage::draw(scene);
        let words = sheet::wrapped(sentence, picture.size().0);
        self.document(&sheet::stacked(&[picture, words]))
    }

    /// A scene over lines as a terminal would show them.
    pub fn annotated(&self, scene: &Scene, lines: &str) -> String {
        self.over(stage::draw(scene), lines)
    }

    /// The same for the unknowns in their natural shapes, with any value in place of each.
    pub fn filled_in(&self, value_of: &dyn Fn(u32) -> Value, lines: &str) -> String {
        self.over(sheet::stacked(&self.groups(visible(&self.puzzle), value_of, &|it| self.source(it))), lines)
    }

    /// Solutions side by side. Their differences, which are ascending, are framed on a square grid, and are otherwise
    /// the only values in colour.
    pub fn compared(&self, solutions: &[&[i64]], differences: &[u32], lines: &str) -> Result<String, Halt> {
        let (puzzle, mut panels) = (&*self.puzzle, vec![]);
        let points: Vec<_> =
            differences.iter().filter_map(|&it| Some(Place::of_unknown(puzzle, it)?.middle())).collect();
        let is_hidden =
            |unknown: u32| puzzle.groups[puzzle.unknowns[unknown as usize].group as usize].role == Role::Hidden;
        let source = |unknown| if differences.binary_search(&unknown).is_ok() { Source::Found } else { Source::Fixed };
        for codes in solutions {
            let known = |it: u32| if is_hidden(it) { self.given.get(&it).copied() } else { Some(codes[it as usize]) };
            panels.push(match self.scene(Some(&known))?.filter(|_| !points.is_empty() || self.has_draws()) {
                Some(mut scene) => {
                    let marked = |emphasis| points.iter().map(move |&point| (point, emphasis));
                    scene.highlights = marked(Emphasis::Involved).chain(marked(Emphasis::Ground)).collect();
                    stage::draw(&scene)
                }
                None => self.state(codes, &source)?,
            });
        }
        let widest = panels.iter().map(|panel| panel.size().0).fold(sheet::STRIP_WIDTH, f64::max);
        Ok(self.over(sheet::tiled(&panels, 2.0 * widest), lines))
    }

    fn over(&self, picture: Drawing, lines: &str) -> String {
        self.document(&sheet::stacked(&[picture, sheet::typed(lines)]))
    }
}
