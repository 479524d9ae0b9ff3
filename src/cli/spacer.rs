//! Puts a command's results one after another.

use super::console;
use crate::render::Format;
use crate::render::svg::Sheet;
use crate::render::text::has_several_lines;

/// Sets results of several lines apart with blank lines. Pictures go on one sheet, which is printed when this is
/// dropped, so that a job that is stopped still prints what it found.
pub struct Spacer {
    is_needed: bool,
    previous_had_several_lines: Option<bool>,
    sheet: Option<Sheet>,
}

impl Spacer {
    pub fn new(format: Format) -> Self {
        let sheet = (format == Format::Svg).then(Sheet::default);
        Self { is_needed: format == Format::Text, previous_had_several_lines: None, sheet }
    }

    pub fn print(&mut self, text: &str) {
        if let Some(sheet) = &mut self.sheet {
            return sheet.add(text);
        }
        let gap = self.before(text);
        if !gap.is_empty() {
            console::print(gap);
        }
        console::print(text);
    }

    /// What goes between the previous result and this one.
    pub fn before(&mut self, text: &str) -> &'static str {
        if !self.is_needed || text.is_empty() {
            return "";
        }
        let is_long = has_several_lines(text);
        let was_long = self.previous_had_several_lines.replace(is_long);
        if was_long.is_some_and(|was_long| was_long || is_long) { "\n" } else { "" }
    }
}

impl Drop for Spacer {
    fn drop(&mut self) {
        if let Some(sheet) = self.sheet.take() {
            console::holding_results(|| console::print(&sheet.finish()));
        }
    }
}
