//! Clues as text that reads back.

use super::headings::FEWEST_LABELS;
use super::table::ROW_BREAK;

/// Rows of cells, each a clue or the mark for an empty cell. An empty row parts two pictures.
#[derive(Clone, Default)]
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

    /// As a spreadsheet with headings of its own, so that none of its cells can pass for one.
    pub fn with_headings(&self) -> String {
        let headed = |rows: &[Vec<String>]| {
            let mut lines: Vec<_> = rows.iter().map(|row| row.join(",") + "\n").collect();
            if rows.len() >= FEWEST_LABELS {
                (1..).zip(&mut lines).for_each(|(number, line)| line.insert_str(0, &format!("row{number},")));
            } else if let Some(first) = rows.first() {
                let headings: Vec<_> = (1..=first.len()).map(|number| format!("col{number}")).collect();
                lines.insert(0, headings.join(",") + "\n");
            }
            lines.concat()
        };
        self.rows.split(Vec::is_empty).map(headed).collect::<Vec<_>>().join("\n")
    }

    /// Every cell on one line, for a map, which knows its own shape.
    pub fn line(&self) -> String {
        self.rows.concat().join(self.gap()) + "\n"
    }

    /// Every row on one line, for a board that takes its shape from the text.
    pub fn line_of_rows(&self) -> String {
        // Run together, small letters could spell a title.
        let is_misleading = |row: String| row == ROW_BREAK || row.contains(char::is_lowercase);
        let gap = if self.rows.iter().any(|row| is_misleading(row.concat())) { " " } else { self.gap() };
        let mut rows: Vec<_> = self.rows.iter().map(|row| row.join(gap)).collect();
        rows.extend((rows.len() == 1).then(String::new));
        rows.join(&format!(" {ROW_BREAK} ")).trim_end().to_owned() + "\n"
    }

    /// A space stands between cells only if some cell needs it.
    fn gap(&self) -> &'static str {
        if self.width() > 1 { " " } else { "" }
    }

    fn width(&self) -> usize {
        self.rows.iter().flatten().map(|cell| cell.chars().count()).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_letters_are_never_run_together() {
        let line = |rows: [&str; 2]| {
            Sheet { rows: rows.map(|row| row.chars().map(String::from).collect()).into() }.line_of_rows()
        };
        assert_eq!(line(["AAB", "CDD"]), "AAB // CDD\n");
        assert_eq!(line(["AAB", "Sun"]), "A A B // S u n\n");
    }
}
