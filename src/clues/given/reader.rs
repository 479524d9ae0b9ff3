//! Reading one set of clues for a map.

use super::Cells;
use super::contents::Contents;
use super::marks::{Marks, Meaning};
use crate::clues::headings::{Size, Trimmer};
use crate::clues::row::{Row, Split, lines};
use crate::clues::table::Page;
use crate::clues::{ClueError, Entry, quoted};
use crate::value::Domain;
use std::ops::Range;

/// Reads clues for the cells of one map.
pub struct Reader {
    pub(super) marks: Marks,
    /// The number of cells in each row, if the map has rows.
    pub(super) widths: Vec<usize>,
    /// For a cuboid, the row of each cell within its layer.
    rows_in_layers: Vec<i64>,
}

/// Which of the lines that look like frames are taken for rows of cells.
#[derive(Clone, Copy)]
enum Frames {
    None,
    All,
    /// Those as wide as the first ordinary row.
    OfRowWidth,
}

/// The cells of each line that is a row.
type Rows<'a> = Vec<(Row<'a>, Vec<Range<usize>>)>;

impl Reader {
    /// `widths` has the number of cells in each row, or nothing for a map that has no rows.
    pub fn new(cells: &[&Domain], widths: Vec<usize>) -> Self {
        Self { marks: Marks::new(cells), widths, rows_in_layers: vec![] }
    }

    /// It also reads the layers of a cuboid side by side, as they print.
    #[must_use]
    pub fn with_layers(self, rows_in_layers: Vec<i64>) -> Self {
        Self { rows_in_layers, ..self }
    }

    /// Clue text, as in a spec.
    pub fn text(&self, text: &str) -> Result<Cells, ClueError> {
        let rows: Vec<_> = lines(text).map(|line| Row::within(text, line, &self.marks)).collect();
        self.rows(text, &rows, &[Split::Words, Split::Characters])
    }

    /// One entry of a file. Byte ranges are within the entry's own text.
    pub fn entry(&self, entry: &Entry) -> Result<Cells, ClueError> {
        let text = &entry.text;
        entry.check_division().map_err(|doubt| damage(text, entry.rows.iter().cloned()).unwrap_or(doubt))?;
        match &entry.rows[..] {
            [] => Err(ClueError::new("expected clues, but found only a title, a comment or a frame", 0..text.len())
                .help("write every cell in order, with `.` for an empty one")),
            [row] if self.is_plain(&text[row.clone()]) => self.decode(text, row.clone().map(|at| at..at + 1)),
            rows => {
                let rows: Vec<_> = rows.iter().map(|row| Row::within(text, row.clone(), &self.marks)).collect();
                let has_empty_field = |row: &Row| {
                    row.delimiter().is_some()
                        && !row.is_frame()
                        && Contents::of(*row, self.marks.cell_count()).has_empty_field
                };
                if rows.iter().any(has_empty_field) {
                    self.rows(text, &rows, &[Split::Fields, Split::Words])
                } else {
                    self.rows(text, &rows, &[Split::Words, Split::Fields, Split::Characters])
                }
            }
        }
    }

    /// Whether a text is one ASCII mark for each cell, and nothing else.
    fn is_plain(&self, text: &str) -> bool {
        text.len() == self.marks.cell_count() && text.bytes().all(|byte| self.marks.is_ascii_mark(byte))
    }

    /// Takes the first way of reading the rows that gives the right number of cells.
    fn rows(&self, text: &str, rows: &[Row], splits: &[Split]) -> Result<Cells, ClueError> {
        for frames in [Frames::None, Frames::All, Frames::OfRowWidth] {
            for &split in splits {
                let kept = cells(rows, split, frames);
                if kept.iter().map(|row| row.1.len()).sum::<usize>() == self.marks.cell_count() {
                    self.check_shape(&kept)?;
                    if rows.len() > kept.len() && kept.len() + 1 == cells(rows, split, Frames::OfRowWidth).len() {
                        self.check_first_row(text, kept.first().map_or(&[], |row| &row.1))?;
                    }
                    if let Some(cells) = self.side_by_side(text, &kept) {
                        return self.decode(text, cells.into_iter());
                    }
                    return self.decode(text, kept.into_iter().flat_map(|row| row.1));
                }
            }
        }
        let cells = self.among_labels(text).ok_or_else(|| self.miscount(text, rows, splits))?;
        self.decode(text, cells.into_iter())
    }

    /// The cells in order, if each line is one row of every layer, with wide gaps between the layers.
    fn side_by_side(&self, text: &str, rows: &Rows) -> Option<Vec<Range<usize>>> {
        let mut order: Vec<_> = self.rows_in_layers.iter().zip(0..).collect();
        order.sort_unstable();
        let fits = order.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).eq(rows.iter().map(|row| row.1.len()));
        (fits && rows.iter().any(|row| text[row.0.bytes()].trim().contains("   "))).then(|| {
            let mut cells = vec![0..0; order.len()];
            order.iter().zip(rows.iter().flat_map(|row| &row.1)).for_each(|(to, cell)| cells[to.1] = cell.clone());
            cells
        })
    }

    /// The cells of a grid that has a title, headings or the numbers of its rows round it.
    fn among_labels(&self, text: &str) -> Option<Vec<Range<usize>>> {
        let mut page = Page::read(text, &[&self.marks]);
        page.join_bands();
        let [table] = &mut page.tables[..] else { return None };
        let size = Size::Known(self.widths.len(), *self.widths.first()?);
        Trimmer { text, marks: &self.marks, size }.trim(table).ok()?;
        let fits = table.rows.iter().map(|row| row.cells.len()).eq(self.widths.iter().copied());
        fits.then(|| table.rows.iter().flat_map(|row| row.cells.clone()).collect())
    }

    /// Where an empty row has been taken for a frame, the first row must not be able to take its place as headings.
    fn check_first_row(&self, text: &str, first: &[Range<usize>]) -> Result<(), ClueError> {
        if self.among_labels(text).is_none_or(|cells| cells.starts_with(first)) {
            return Ok(());
        }
        Err(ClueError::new("this row could be clues, or the headings of the columns", first[0].clone())
            .help("delete it if it is headings, and otherwise the empty row that is no part of the board"))
    }

    /// Lines may break anywhere, unless they look like the map's rows and are not.
    fn check_shape(&self, rows: &Rows) -> Result<(), ClueError> {
        let (height, widths) = (self.widths.len(), &self.widths);
        let is_turned = widths.iter().all(|&width| width == rows.len()) && rows.iter().all(|row| row.1.len() == height);
        let odd = rows.iter().zip(widths).find(|(row, width)| row.1.len() != **width);
        let Some(((row, cells), width)) =
            odd.filter(|_| height > 1 && rows.len() > 1 && (rows.len() == height || is_turned))
        else {
            return Ok(());
        };
        Err(ClueError::new(format!("this row has {} cells, but the board's has {width}", cells.len()), row.bytes())
            .help("write a line for each row of the board, or else all the cells on one line"))
    }

    #[inline]
    fn decode(&self, text: &str, pieces: impl Iterator<Item = Range<usize>>) -> Result<Cells, ClueError> {
        let mut cells = Vec::with_capacity(self.marks.cell_count());
        let (mut zero, mut other_empty, mut is_folded, mut crosses) = (None, None, false, vec![]);
        for (cell, bytes) in pieces.enumerate() {
            cells.push(match self.marks.meaning(cell, &text[bytes.clone()]) {
                Meaning::Value(code) => Some((code, bytes)),
                Meaning::Folded(code) => {
                    is_folded = true;
                    Some((code, bytes))
                }
                Meaning::Zero => {
                    zero.get_or_insert(bytes);
                    None
                }
                Meaning::Empty => {
                    other_empty.get_or_insert(bytes);
                    None
                }
                Meaning::EmptyOrFolded(code) => {
                    crosses.push((cell, (code, bytes)));
                    None
                }
                fault => return Err(self.unreadable(fault, cell, text, bytes)),
            });
        }
        for (cell, clue) in crosses.into_iter().filter(|_| is_folded) {
            cells[cell] = Some(clue);
        }
        zero.zip(other_empty).map_or(Ok(cells), |(zero, other)| Err(ClueError::of_zero_and_empty(text, zero, other)))
    }

    #[cold]
    fn unreadable(&self, fault: Meaning, cell: usize, text: &str, bytes: Range<usize>) -> ClueError {
        let shown = quoted(&text[bytes.clone()]);
        ClueError::of_damage(text, bytes.clone()).unwrap_or_else(|| match fault {
            Meaning::Cross => ClueError::new(format!("{shown} could mean either true or false"), bytes)
                .help("write `#` for true, `o` for false, and `.` for a cell with no clue"),
            Meaning::Ambiguous => ClueError::new(format!("two values of the domain are written {shown}"), bytes)
                .help("give these clues as a list or a map"),
            _ => ClueError::new(format!("the clue {shown} is not in the domain of cell {}", cell + 1), bytes)
                .help(format!("its values are {}; `.` leaves a cell empty", self.marks.describe(cell))),
        })
    }

    /// Reports the count under the likeliest reading, and points at the row that differs from the others, if one does.
    #[cold]
    fn miscount(&self, text: &str, rows: &[Row], splits: &[Split]) -> ClueError {
        if let Some(error) = damage(text, rows.iter().map(|row| row.bytes())) {
            return error;
        }
        let wanted = self.marks.cell_count();
        let ordinary: Vec<_> = rows
            .iter()
            .filter(|row| !row.is_frame() || (splits[0] == Split::Fields && row.delimiter().is_some()))
            .collect();
        let splits = if splits[0] == Split::Fields { &splits[..1] } else { splits };
        let widths = |split: Split| ordinary.iter().map(move |row| row.cells(split).len());
        let is_cut_cleanly =
            |split: Split| ordinary.iter().all(|row| row.cells(split).iter().all(|cell| row.is_cell(cell)));
        let likelihood = |&split: &Split| (!is_cut_cleanly(split), widths(split).sum::<usize>().abs_diff(wanted));
        let widths: Vec<_> = splits.iter().copied().min_by_key(likelihood).into_iter().flat_map(widths).collect();
        let found: usize = widths.iter().sum();
        let message =
            format!("expected {wanted} cell{}, but these clues have {found}", if wanted == 1 { "" } else { "s" });
        let odd_one_out = |usual: usize| {
            let mut odd = widths.iter().zip(&ordinary).filter(|(width, _)| **width != usual);
            odd.next().filter(|_| odd.next().is_none() && usual * widths.len() == wanted).map(|odd| (usual, odd))
        };
        if let Some((usual, (width, row))) = widths.iter().take(2).copied().find_map(odd_one_out) {
            return ClueError::new(message, row.bytes()).help(format!("this row has {width}, and the others {usual}"));
        }
        let ends = ordinary.first().zip(ordinary.last()).map(|(first, last)| (*first, *last));
        let bytes = ends.or(rows.first().zip(rows.last())).map_or(0..0, |(first, last)| first.start..last.bytes().end);
        ClueError::new(message, bytes).help(if widths.len() == 1 && found > wanted {
            "a line holds one puzzle; delete any id or rating that could pass for a cell, or put a `#` before the rating"
        } else {
            "write every cell in order, with `.` for an empty one"
        })
    }
}

/// A byte that is no text is the likeliest cause of any other fault in its rows.
fn damage(text: &str, mut rows: impl Iterator<Item = Range<usize>>) -> Option<ClueError> {
    rows.find_map(|row| ClueError::of_damage(text, row))
}

fn cells<'a>(rows: &[Row<'a>], split: Split, frames: Frames) -> Rows<'a> {
    let could_be_cells = |row: &Row| row.characters().all(|cell| row.is_mark(&cell));
    let width = rows.iter().find(|row| !row.is_frame()).map(|row| row.cells(split).len());
    let is_kept = |row: &&Row| match frames {
        _ if !row.is_frame() => true,
        Frames::None => false,
        Frames::All => could_be_cells(row),
        Frames::OfRowWidth => could_be_cells(row) && Some(row.cells(split).len()) == width,
    };
    rows.iter().filter(is_kept).map(|&row| (row, row.cells(split))).filter(|row| !row.1.is_empty()).collect()
}
