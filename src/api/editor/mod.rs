//! What an editor needs of a spec that is being written. Offsets are in bytes.
//!
//! ```
//! let document = puzzlec::editor::Document::new("mine", "let size = 3\nvar x in 1..size", None);
//! assert_eq!(document.definition(26).unwrap().bytes, 4..8);
//! assert!(document.complete(26).unwrap().iter().any(|word| word.label == "size"));
//! ```

mod completion;
mod document;
mod hover;

pub use completion::{Completion, WordKind};
pub use document::Document;
pub use hover::{Block, Hover};
