//! The manual covers the whole language and library.
