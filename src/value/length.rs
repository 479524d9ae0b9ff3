//! The limits on the lengths of lists.

use super::{Failure, Outcome};
use crate::limits;

/// Refuses a list or map of this many items before it is built.
#[inline]
pub fn check_length(length: usize) -> Outcome<()> {
    if length > limits::LIST_LENGTH {
        return Err(Failure::mistake(format!(
            "this list would be too long: the limit is {} items",
            limits::LIST_LENGTH
        )));
    }
    Ok(())
}

/// The same for a list of so many lists, each of about `length` items.
pub fn check_nested_length(count: usize, length: usize) -> Outcome<()> {
    check_length(count)?;
    if count.saturating_mul(length) > limits::NESTED_ITEMS {
        return Err(Failure::mistake(format!(
            "these lists would be too long: the limit is {} items between them",
            limits::NESTED_ITEMS
        )));
    }
    Ok(())
}
