//! The text of one cell.

use crate::render::line;
use crate::value::Value;

/// A value as one cell of a picture or a table.
pub fn cell_text(value: &Value) -> String {
    match value {
        Value::Blank | Value::Bool(false) => ".".into(),
        Value::Bool(true) => "#".into(),
        _ => {
            let mut text = String::new();
            line::write_value(value, &mut text);
            text
        }
    }
}
