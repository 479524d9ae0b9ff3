//! What rooms and cages ask of the clues, beyond each mark's being legal.

use super::{Form, Place, Reading, Slot};
use crate::clues::ClueError;
use crate::union_find::DisjointSets;
use crate::value::{Map, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// The connected areas of cells that have one name.
struct Rooms<'a> {
    names: &'a Map,
    /// By position: that of the first cell in its room.
    firsts: Vec<u32>,
}

pub fn check(form: &Form, reading: &Reading) -> Result<(), ClueError> {
    for (layer, slots) in form.layers.iter().zip(&reading.slots) {
        if layer.place == Place::Rooms
            && let Some(gap) = slots.iter().find(|slot| slot.value == Value::Blank)
        {
            let hole = form.holes.first().map(|hole| format!(", or `{hole}` for a hole in the board"));
            return refusal(
                gap,
                "this cell is in no room",
                &format!("write its room's name{}", hole.unwrap_or_default()),
            );
        }
        if let Place::InRooms(of) = layer.place
            && let Value::Map(names) = &reading.values[of]
        {
            let rooms = Rooms::new(names);
            let with_clues = rooms.one_clue_each(slots)?;
            if form.layers[of].place == Place::Cages {
                rooms.check_cages_without_clues(&reading.slots[of], &with_clues)?;
            }
        }
    }
    Ok(())
}

fn refusal<T>(slot: &Slot, message: &str, help: &str) -> Result<T, ClueError> {
    Err(ClueError::new(message, slot.bytes.clone()).help(help))
}

impl<'a> Rooms<'a> {
    fn new(names: &'a Map) -> Self {
        let (values, mut areas) = (names.values(), DisjointSets::new(names.values().len()));
        for &(a, b) in names.board().into_iter().flat_map(|board| board.pairs()).flat_map(|pairs| pairs.iter()) {
            if values[a as usize] == values[b as usize] {
                areas.join(a, b);
            }
        }
        Self { names, firsts: (0..values.len() as u32).map(|position| areas.least(position)).collect() }
    }

    fn of(&self, slot: &Slot) -> u32 {
        self.firsts[self.names.keys().position(&slot.key).expect("the layers are over one board")]
    }

    fn name(&self, room: u32) -> &Value {
        &self.names.values()[room as usize]
    }

    /// The rooms that have a clue. It may be written in several of their cells.
    fn one_clue_each(&self, slots: &[Slot]) -> Result<FxHashSet<u32>, ClueError> {
        let mut clues = FxHashMap::default();
        for slot in slots.iter().filter(|slot| slot.value != Value::Blank) {
            if *self.name(self.of(slot)) == Value::Blank {
                return refusal(
                    slot,
                    "this clue is in no cage",
                    "name its cage in the picture before, even if that is one cell",
                );
            } else if *clues.entry(self.of(slot)).or_insert(&slot.value) != &slot.value {
                return refusal(
                    slot,
                    "this is a second clue for one room or cage",
                    "two that touch need different names",
                );
            }
        }
        Ok(clues.into_keys().collect())
    }

    /// Refuses a cage with no clue that may instead be uncaged cells, or the rest of the only other cage of its name.
    fn check_cages_without_clues(&self, cells: &[Slot], with_clues: &FxHashSet<u32>) -> Result<(), ClueError> {
        let mut namesakes = FxHashMap::<&Value, usize>::default();
        for &cage in with_clues {
            *namesakes.entry(self.name(cage)).or_default() += 1;
        }
        for slot in cells.iter().filter(|slot| !with_clues.contains(&self.of(slot))) {
            if slot.value == Value::Int(0) {
                let help = "write `.` in a cell that is in no cage, and give a cage that has no clue another name";
                return refusal(slot, "`0` could name a cage that has no clue, or mean no cage", help);
            } else if namesakes.get(&slot.value) == Some(&1) {
                let message = format!("the cage `{}` is in several pieces, and only one has a clue", slot.value);
                return refusal(
                    slot,
                    &message,
                    "a cage is joined by its cells' sides; give this piece a name of its own",
                );
            }
        }
        Ok(())
    }
}
