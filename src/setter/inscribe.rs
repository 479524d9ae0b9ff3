//! Writing new clues for a map into the param that its `given` takes them from, among the param's other clues.
//!
//! How marks become the map's values is up to the spec, so each mark is found by trying it.

use super::first_two;
use super::page::{Loaded, Page, Reload};
use super::{Creation, Spelled};
use crate::clues::Sheet;
use crate::diagnostic::Halt;
use crate::eval::Puzzle;
use crate::program::{GlobalId, Program};
use crate::solve::{Options, Solver};
use crate::value::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A map's clues by key, which mean the same under another value of the param.
type Facts = BTreeMap<Option<Value>, Value>;

pub struct Inscriber<'a> {
    reload: &'a Reload<'a>,
    map: GlobalId,
    /// Its sheet has none of the map's clues.
    page: Page,
    /// The puzzle of that sheet, and its clues.
    pub bare: Loaded,
}

/// The param `clues`, if the first `given` depends on it.
pub fn source_of_given(program: &Program) -> Option<GlobalId> {
    program
        .clues_param()
        .filter(|param| program.needed(program.givens.first().map(|given| &given.clues.expr)).contains(param))
}

impl<'a> Inscriber<'a> {
    /// `None` unless the first `given` takes all its clues from a picture in the param `clues`.
    pub fn new(puzzle: &Arc<Puzzle>, reload: &'a Reload<'a>) -> Result<Option<Self>, Halt> {
        let (Some(given), Some(param)) = (puzzle.program.givens.first(), source_of_given(&puzzle.program)) else {
            return Ok(None);
        };
        let needed = puzzle.program.needed([&given.clues.expr]);
        let Some(mut page) = Page::of(puzzle, param).filter(Page::is_text) else { return Ok(None) };
        page.places.retain(|place| place.layer.is_none_or(|layer| needed.contains(&layer)));
        let bare = reload(param, page.value(&page.sheet))?;
        let mut this = Self { reload, map: given.target, page, bare };
        // A declared layer is all for the map. In a plain picture, only the marks that it misses are.
        let mut left = this.facts(&this.bare).len();
        for position in 0..this.page.places.len() {
            let (place, mut sheet) = (&this.page.places[position], this.page.sheet.clone());
            place.rub_out(&mut sheet);
            if place.layer.is_some() {
                this.page.sheet = sheet;
            } else if place.value != Value::Blank
                && let Some(fewer) = this.facts_of(&sheet)?.filter(|facts| facts.len() < left)
            {
                (this.page.sheet, left) = (sheet, fewer.len());
            }
        }
        let Some(bare) = this.load(&this.page.sheet)?.filter(|bare| this.facts(bare).is_empty()) else {
            return Ok(None);
        };
        Ok(Some(Self { bare, ..this }))
    }

    /// The same puzzle with a sheet for the param, if its marks can say all the clues and nothing more.
    pub fn inscribe(&self, creation: Creation, options: &Options) -> Result<Creation, Halt> {
        let (mut sheet, mut written) = (self.page.sheet.clone(), Facts::new());
        for (key, value) in self.facts(&(creation.puzzle.clone(), creation.clues.clone())) {
            written.insert(key.clone(), value.clone());
            let Some(fuller) = self.with_one_more(&sheet, key.as_ref(), &value, &written)? else { return Ok(creation) };
            sheet = fuller;
        }
        let Some((puzzle, clues)) = self.load(&sheet)? else { return Ok(creation) };
        let options = Options { threads: 1, progress: Arc::default(), ..options.clone() };
        Ok(match <[_; 1]>::try_from(first_two(&mut Solver::new(&puzzle, &clues, &options)?, false)?) {
            Ok([solution]) => Creation { puzzle, clues, solution, sheet, spelled: Spelled::ForParam, ..creation },
            Err(_) => creation,
        })
    }

    /// The sheet with a mark that makes the map's clues `wanted`. The place with the same key is tried first.
    fn with_one_more(
        &self,
        sheet: &Sheet,
        key: Option<&Value>,
        value: &Value,
        wanted: &Facts,
    ) -> Result<Option<Sheet>, Halt> {
        let empty = || self.page.places.iter().filter(|place| place.is_empty(sheet));
        for place in empty().filter(|place| Some(&place.key) == key).chain(empty()) {
            for mark in place.marks_for(&self.bare.0, value) {
                let mut fuller = sheet.clone();
                place.write(&mut fuller, &mark);
                if self.facts_of(&fuller)?.as_ref() == Some(wanted) {
                    return Ok(Some(fuller));
                }
            }
        }
        Ok(None)
    }

    /// `None` if the spec refuses the sheet.
    fn load(&self, sheet: &Sheet) -> Result<Option<Loaded>, Halt> {
        match (self.reload)(self.page.param, self.page.value(sheet)) {
            Err(Halt::Mistake(_)) => Ok(None),
            loaded => loaded.map(Some),
        }
    }

    fn facts_of(&self, sheet: &Sheet) -> Result<Option<Facts>, Halt> {
        Ok(self.load(sheet)?.map(|loaded| self.facts(&loaded)))
    }

    fn facts(&self, (puzzle, clues): &Loaded) -> Facts {
        let unknowns = clues.iter().map(|clue| (&puzzle.unknowns[clue.unknown as usize], clue.code));
        let own = unknowns.filter(|(unknown, _)| puzzle.groups[unknown.group as usize].global == self.map);
        own.map(|(unknown, code)| (unknown.key.clone(), unknown.domain.coding.decode(code))).collect()
    }
}
