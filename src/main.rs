fn main() {
    puzzlec::cli::main()
}
