//! From a unique draft to the puzzle that is printed.

use super::brief::Brief;
use super::draft::Draft;
use super::geometry::Point;
use super::grading::{Grading, Miss};
use super::pare::Pared;
use super::rooms::Rooms;
use super::solving::Meter;
use crate::clues::Sheet;
use crate::diagnostic::Halt;
use crate::setter::page::picture_of;
use crate::setter::{Creation, Economy, Spelled};
use crate::setter::{Grade, Reload, first_two};
use crate::solve::{Options, Solver};
use crate::value::Value;

/// About the work of grading a puzzle, for each cell: one that turns out easy, and any other.
const EASY_GRADING: u64 = 300;
const GRADING: u64 = 4000;

pub struct Press<'a> {
    pub brief: &'a Brief<'a>,
    pub reload: &'a Reload<'a>,
    pub options: Options,
}

pub enum Choice {
    Made(Box<Creation>),
    /// Even the barest draft is too easy, or even the fullest is too hard at this point.
    Missed {
        miss: Miss,
        draft: Draft,
        point: Option<Point>,
    },
    Nothing,
}

impl Press<'_> {
    /// The barest of the drafts that is no harder than the grade, if it has just that grade.
    pub fn chosen(&self, pared: &Pared, grade: Option<Grade>, meter: &mut Meter) -> Result<Choice, Halt> {
        let (barest, mut chosen) = (pared.drafts.len() - 1, Choice::Nothing);
        let (mut open, mut next) = (0..barest + 1, barest);
        while !open.is_empty() {
            let Some(mut creation) = self.written(&pared.drafts[next])? else { return Ok(Choice::Nothing) };
            creation.economy = match pared.doubtful {
                _ if next < barest => Economy::Eased,
                0 => Economy::Minimal,
                clues => Economy::Doubtful(clues),
            };
            let Some(grade) = grade else { return Ok(Choice::Made(creation.into())) };
            let Grading { grade: own, miss, point } = Grading::of(&creation, grade)?;
            meter.0 += self.brief.layout.cells() as u64 * if own == Grade::Easy { EASY_GRADING } else { GRADING };
            if own > grade {
                open.end = next;
            } else {
                open.start = next + 1;
            }
            match miss {
                None => chosen = Choice::Made(creation.into()),
                Some(miss) if next == if own < grade { barest } else { 0 } && !matches!(chosen, Choice::Made(_)) => {
                    chosen = Choice::Missed { miss, draft: pared.drafts[next].clone(), point };
                }
                Some(_) => {}
            }
            next = if next == barest { 0 } else { open.start.midpoint(open.end) };
        }
        Ok(chosen)
    }

    /// The puzzle that the draft's text reads back as, if that has one solution.
    fn written(&self, draft: &Draft) -> Result<Option<Creation>, Halt> {
        let Brief { layout, form, .. } = self.brief;
        let values = layout.values(draft);
        let rooms = draft.rooms.iter().flatten().flat_map(Rooms::sizes).filter(|&area| area > 0).count();
        let marks = (0..form.layers.len()).map(|layer| draft.filled(layer).count()).sum::<usize>();
        let (count, economy) = (if marks == 0 { rooms } else { marks }, Economy::Minimal);
        // Rooms that are named from `A` can look like headings.
        for first_name in [0, 10] {
            let (sheet, value, picture, spelled) = if let Some(sheet) = layout.write(&values, first_name) {
                (sheet.clone(), sheet.lines().trim_end().into(), picture_of(&sheet), Spelled::ForParam)
            } else {
                let lists = Value::list(values.iter().cloned());
                (Sheet { rows: vec![vec![lists.to_string()]] }, lists.clone(), lists, Spelled::Expression)
            };
            let (puzzle, clues) = match (self.reload)(form.param, value) {
                Err(Halt::Mistake(_)) => continue,
                loaded => loaded?,
            };
            let found = first_two(&mut Solver::new(&puzzle, &clues, &self.options)?, false)?;
            let Ok([solution]) = <[_; 1]>::try_from(found) else { break };
            return Ok(Some(Creation { puzzle, clues, solution, picture, sheet, count, spelled, economy }));
        }
        Ok(None)
    }
}
