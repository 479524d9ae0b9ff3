//! The `puzzlec` command and its language server. They are no part of the library, so they see only its public API.

mod cli;
mod lsp;

fn main() {
    cli::main()
}
