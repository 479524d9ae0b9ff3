//! Reading one set of clues.

use super::marks::{Marks, Meaning};
use super::row::{Row, Split, separates};
use super::{Cells, ClueError, Entry, Splitter};
use crate::value::Domain;
use std::ops::{Range, RangeInclusive};

/// Reads clues for the cells of one map.
pub struct Reader {
    pub(super) marks: Marks,
}

/// Which of the lines that look like frames are taken for rows of cells.
#[derive(Clone, Copy)]
enum Frames {
    None,
    All,
    /// Those as wide as the first ordinary row.
    OfRowWidth,
}

impl Reader {
    pub fn new(cells: &[&Domain]) -> Self {
        Self { marks: Marks::new(cells) }
    }

    /// Clue text, as in a spec.
    pub fn text(&self, text: &str) -> Result<Cells, ClueError> {
        self.rows(text, &Row::all_of(text).collect::<Vec<_>>(), &[Split::Pieces, Split::Characters])
    }

    /// One entry of a file. Byte ranges are within the entry's own text.
    pub fn entry(&self, entry: &Entry) -> Result<Cells, ClueError> {
        let text = &entry.text;
        if let Some(lines) = &entry.doubtful_lines {
            return Err(out_of_step(lines, 0..text.len()));
        }
        match &entry.rows[..] {
            [] => Err(ClueError::new("expected clues, but found only a title, a comment or a frame", 0..text.len())
                .help("a title comes before its entry; start any other remark with `#`")),
            [row] if self.is_plain(&text[row.clone()]) => self.decode(text, row.clone().map(|at| at..at + 1)),
            rows => {
                let rows: Vec<_> = rows.iter().map(|row| Row::within(text, row.clone())).collect();
                if rows.iter().any(|row| !row.is_frame() && row.has_empty_field(&self.marks)) {
                    self.rows(text, &rows, &[Split::Fields, Split::Pieces])
                } else {
                    self.rows(text, &rows, &[Split::Pieces, Split::Fields, Split::Characters])
                }
            }
        }
    }

    /// A whole file that holds one entry. An empty file gives no clues.
    pub fn file(&self, text: &str) -> Result<Cells, ClueError> {
        let (mut splitter, mut entries) = (Splitter::new(self), vec![]);
        for line in text.split('\n') {
            splitter.push(line, &mut entries);
            if entries.len() > 1 {
                break;
            }
        }
        splitter.finish(&mut entries);
        let read = |entry: &Entry| {
            let in_file = |bytes: Range<usize>| entry.offset + bytes.start..entry.offset + bytes.end;
            let cells = self.entry(entry).map_err(|error| ClueError { bytes: in_file(error.bytes), ..error })?;
            Ok(cells.into_iter().map(|cell| cell.map(|(code, bytes)| (code, in_file(bytes)))).collect::<Cells>())
        };
        match &entries[..] {
            [] => Ok(vec![None; self.marks.cell_count()]),
            [only] => read(only),
            [first, second, ..] => {
                read(first).and(read(second))?;
                Err(ClueError::new(
                    "a second set of clues starts here",
                    second.offset..second.offset + second.text.len(),
                )
                .help("`--given` takes one set; `--each` solves every set in a file"))
            }
        }
    }

    /// Whether a text is one ASCII character for each cell, and nothing else.
    fn is_plain(&self, text: &str) -> bool {
        text.len() == self.marks.cell_count() && text.bytes().all(|byte| byte.is_ascii() && !separates(byte.into()))
    }

    /// Takes the first way of reading the rows that gives the right number of cells.
    fn rows(&self, text: &str, rows: &[Row], splits: &[Split]) -> Result<Cells, ClueError> {
        for frames in [Frames::None, Frames::All, Frames::OfRowWidth] {
            for &split in splits {
                let cells = self.cells(rows, split, frames);
                if cells.len() == self.marks.cell_count() {
                    return self.decode(text, cells.into_iter());
                }
            }
        }
        Err(self.miscount(rows, splits))
    }

    /// Stops at one too many.
    fn cells(&self, rows: &[Row], split: Split, frames: Frames) -> Vec<Range<usize>> {
        let width = rows.iter().find(|row| !row.is_frame()).map(|row| row.cells(split).count());
        let is_kept = |row: &&Row| match frames {
            _ if !row.is_frame() => true,
            Frames::None => false,
            Frames::All => row.could_be_cells(&self.marks),
            Frames::OfRowWidth => row.could_be_cells(&self.marks) && Some(row.cells(split).count()) == width,
        };
        let cells = rows.iter().filter(is_kept).flat_map(|row| row.cells(split));
        cells.take(self.marks.cell_count() + 1).collect()
    }

    #[inline]
    fn decode(&self, text: &str, pieces: impl Iterator<Item = Range<usize>>) -> Result<Cells, ClueError> {
        let mut cells = Vec::with_capacity(self.marks.cell_count());
        let (mut zero, mut other_empty) = (None, None);
        for (cell, bytes) in pieces.enumerate() {
            cells.push(match self.marks.meaning(cell, &text[bytes.clone()]) {
                Meaning::Value(code) => Some((code, bytes)),
                Meaning::Zero => {
                    zero.get_or_insert(bytes);
                    None
                }
                Meaning::Empty => {
                    other_empty.get_or_insert(bytes);
                    None
                }
                fault => return Err(self.unreadable(fault, cell, &text[bytes.clone()], bytes)),
            });
        }
        let Some((zero, other)) = zero.zip(other_empty) else { return Ok(cells) };
        let other = if other.is_empty() { "an empty field".into() } else { format!("`{}`", &text[other]) };
        Err(ClueError::new(format!("these clues have both `0` and {other}, but 0 is not in the domain"), zero)
            .help("mark every empty cell in one way; if the values count from 0, put 0 in the domain"))
    }

    #[cold]
    fn unreadable(&self, fault: Meaning, cell: usize, piece: &str, bytes: Range<usize>) -> ClueError {
        const SHOWN: usize = 20;
        let shown: String = piece.chars().take(SHOWN).flat_map(char::escape_debug).collect();
        match fault {
            Meaning::Cross => ClueError::new(format!("`{shown}` could mean either true or false"), bytes)
                .help("write `#` for true, `o` for false, and `.` for a cell with no clue"),
            Meaning::Ambiguous => ClueError::new(format!("two values of the domain are written `{shown}`"), bytes)
                .help("give these clues as a list or a map"),
            _ => ClueError::new(format!("the clue `{shown}` is not in the domain of cell {}", cell + 1), bytes)
                .help(format!("its values are {}; `.` leaves a cell empty", self.marks.describe(cell))),
        }
    }

    /// Reports the count under the likeliest reading, and points at the row that differs from the others, if one does.
    #[cold]
    fn miscount(&self, rows: &[Row], splits: &[Split]) -> ClueError {
        let wanted = self.marks.cell_count();
        let ordinary: Vec<_> = rows.iter().filter(|row| !row.is_frame()).collect();
        let widths = |split: Split| ordinary.iter().map(move |row| row.cells(split).count());
        let split = splits.iter().copied().min_by_key(|&split| widths(split).sum::<usize>().abs_diff(wanted));
        let widths: Vec<_> = split.into_iter().flat_map(widths).collect();
        let found: usize = widths.iter().sum();
        let message =
            format!("expected {wanted} cell{}, but these clues have {found}", if wanted == 1 { "" } else { "s" });
        let span = |first: &Row, last: &Row| first.start..last.start + last.text.len();
        let odd_one_out = |usual: usize| {
            let mut odd = widths.iter().zip(&ordinary).filter(|(width, _)| **width != usual);
            odd.next().filter(|_| odd.next().is_none() && usual * widths.len() == wanted).map(|odd| (usual, odd))
        };
        if let Some((usual, (width, row))) = widths.iter().take(2).copied().find_map(odd_one_out) {
            return ClueError::new(message, span(row, row))
                .help(format!("this row has {width}, and the others {usual}"));
        }
        let ends = ordinary.first().zip(ordinary.last()).map(|(first, last)| (*first, *last));
        let bytes = ends.or(rows.first().zip(rows.last())).map_or(0..0, |(first, last)| span(first, last));
        ClueError::new(message, bytes).help("write every cell in order, with `.` for an empty one")
    }
}

#[cold]
fn out_of_step(lines: &RangeInclusive<usize>, bytes: Range<usize>) -> ClueError {
    let (first, last) = (lines.start(), lines.end());
    let message = format!("lines {first} to {last} have a row too few or too many, so no clues there can be trusted");
    ClueError::new(message, bytes).help("put a blank line between the sets of clues, to find which one it is")
}
