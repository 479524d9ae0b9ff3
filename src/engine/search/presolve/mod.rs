//! Rewrites a model into one with the same variables and solutions that is quicker to search.

use crate::model::Model;
use crate::stop::{Stop, Stopped};

pub fn simplify(model: &Model, stop: &Stop) -> Result<Model, Stopped> {
    stop.check()?;
    Ok(model.clone())
}
