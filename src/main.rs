fn main() -> std::process::ExitCode {
    puzzlec::cli::main()
}
