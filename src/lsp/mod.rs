//! The `lsp` module.
