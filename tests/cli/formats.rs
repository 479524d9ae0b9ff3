//! Clues in the formats of other programs.
