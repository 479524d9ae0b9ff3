//! Clues as text that reads back.

/// Rows of cells, each a clue or the mark for an empty cell.
#[derive(Clone)]
pub struct Sheet {
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    /// A line for each row, with the columns aligned.
    pub fn lines(&self) -> String {
        let width = self.width();
        let line =
            |row: &Vec<String>| row.iter().map(|cell| format!("{cell:>width$}")).collect::<Vec<_>>().join(" ") + "\n";
        self.rows.iter().map(line).collect()
    }

    /// Every cell on one line, with spaces between only if some cell needs them.
    pub fn line(&self) -> String {
        self.rows.concat().join(if self.width() > 1 { " " } else { "" }) + "\n"
    }

    fn width(&self) -> usize {
        self.rows.iter().flatten().map(|cell| cell.chars().count()).max().unwrap_or(0)
    }
}
