//! Puts results one after another.

use crate::render::Format;
use crate::render::svg::Sheet;
use crate::render::text::has_several_lines;

/// Joins results as the command does. Texts of several lines are set apart with blank lines, and pictures go on one
/// sheet.
pub struct Spacer {
    is_needed: bool,
    previous_had_several_lines: Option<bool>,
    sheet: Option<Sheet>,
}

impl Spacer {
    /// For results in this format.
    #[must_use]
    pub fn new(format: Format) -> Self {
        let sheet = (format == Format::Svg).then(Sheet::default);
        Self { is_needed: format == Format::Text, previous_had_several_lines: None, sheet }
    }

    /// Takes the next result, and gives `write` whatever can be written now, in whole lines.
    pub fn add(&mut self, text: &str, mut write: impl FnMut(&str)) {
        if let Some(sheet) = &mut self.sheet {
            return sheet.add(text);
        }
        let gap = self.before(text);
        if !gap.is_empty() {
            write(gap);
        }
        write(text);
    }

    /// Takes out what has been held back: for SVG, one document of all the pictures.
    pub fn finish(&mut self) -> String {
        self.sheet.as_mut().map(|sheet| std::mem::take(sheet).finish()).unwrap_or_default()
    }

    /// What goes between the previous result and this one.
    pub(super) fn before(&mut self, text: &str) -> &'static str {
        if !self.is_needed || text.is_empty() {
            return "";
        }
        let is_long = has_several_lines(text);
        let was_long = self.previous_had_several_lines.replace(is_long);
        if was_long.is_some_and(|was_long| was_long || is_long) { "\n" } else { "" }
    }
}
