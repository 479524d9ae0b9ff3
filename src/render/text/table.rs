//! Values in aligned columns.

use crate::value::Value;
use unicode_width::UnicodeWidthStr;

/// Rows of equal length, the first being the headings. Columns of numbers are aligned right.
pub fn table(rows: &[Vec<Value>], text_of: impl Fn(&Value) -> String) -> String {
    let texts: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(&text_of).collect()).collect();
    let layout = |column: usize| {
        let width = texts.iter().map(|row| row[column].width()).max().unwrap_or(0);
        (width, rows[1..].iter().all(|row| row[column].is_number()))
    };
    let columns: Vec<_> = (0..rows[0].len()).map(layout).collect();
    let mut out = String::new();
    for row in &texts {
        let pad = |(text, &(width, is_numeric)): (&String, &(usize, bool))| {
            let padding = " ".repeat(width - text.width());
            if is_numeric { padding + text } else { text.clone() + &padding }
        };
        out.push_str(row.iter().zip(&columns).map(pad).collect::<Vec<_>>().join("  ").trim_end());
        out.push('\n');
    }
    out
}
