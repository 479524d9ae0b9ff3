//! Every limit on what a spec may ask for. docs/limits.md states the same figures for users.

/// Bytes in one spec, or in a file that a spec reads.
pub const SOURCE_BYTES: usize = 64 << 20;
/// Words, numbers, texts and symbols in one spec.
pub const SOURCE_TOKENS: usize = 3_000_000;
/// The same in one statement, all of whose parse is in memory at once.
pub const STATEMENT_TOKENS: usize = 1_000_000;
/// Digits after the dot in one number as it is written.
pub const DECIMAL_PLACES: usize = 100_000;
/// Mistakes, or unused names, reported for one spec.
pub const MISTAKES: usize = 20;
/// Brackets and operators nested in one expression.
pub const NESTING: usize = 200;
/// Calls in progress at once.
pub const RECURSION: usize = 20_000;
/// Bits in an integer, or in either part of a fraction.
pub const INTEGER_BITS: u64 = 1 << 22;
/// Bits in the remainder of two numbers whose greatest common divisor is needed. Finding it takes quadratic time.
pub const GCD_BITS: u64 = 1 << 20;
/// Items held by one list, map or board. A range holds none.
pub const LIST_LENGTH: usize = 5_000_000;
/// Levels of sequences within sequences in one value.
pub const VALUE_DEPTH: u16 = 1_000;
/// Items at all levels of one value, counting a shared part each time that it occurs.
pub const VALUE_ITEMS: u32 = 200_000_000;
/// Bytes in one text.
pub const TEXT_BYTES: usize = 64 << 20;
/// Items that `partitions` shares out.
pub const PARTITIONED_ITEMS: usize = 1_000;

/// Cells in one board.
pub const BOARD_CELLS: usize = 1_000_000;
/// Cells in the board of an address.
pub const LINK_CELLS: usize = 250_000;
/// Bytes in one mark of a declared clue, which bounds the work of reading it.
pub const MARK_BYTES: usize = 64;
/// Characters in the JSON of an f-puzzles puzzle, as a file or as an address expands.
pub const LINK_JSON: usize = 1 << 20;
/// Items in a list of constraints, and the digits of the grid that they are on.
pub const CONSTRAINTS: usize = 5_000;
pub const DIGITS: usize = 100;
/// Cells in one board, times the steps that lead from each.
pub const BOARD_STEPS: usize = 100_000_000;
/// Passes of one `for` clause.
pub const LOOP_PASSES: u64 = 1_000_000_000;
/// Unknowns in one spec.
pub const UNKNOWNS: usize = 1_000_000;
/// Rule instances in one spec: a rule has one for each pass of its clauses.
pub const RULE_INSTANCES: usize = 2_000_000;
/// Values held between all the domains of a spec, where a run of consecutive integers is one.
pub const DOMAIN_VALUES: usize = 20_000_000;
/// Passes of the clauses of all rules, with those that an `if` leaves out.
pub const RULE_PASSES: u64 = 120_000_000;
/// Steps in compiling the rule instances. A step is a pass, a call, a comparison of unknowns, or four uses of them.
pub const COMPILER_STEPS: u64 = 20_000_000;
/// Bytes in one regular expression.
pub const REGEX_TEXT_BYTES: usize = 1 << 20;
/// Bytes in the automaton of one regular expression.
pub const REGEX_BYTES: usize = 16 << 20;
/// The width, and the decimal places, of a format in an f-text.
pub const FORMAT_WIDTH: usize = 100_000;
/// Items held between the lists of one result, as of `permutations`.
pub const NESTED_ITEMS: usize = 40_000_000;
/// Bytes, by the compiler's own reckoning, in the terms and constraints that the rules of one spec expand to.
pub const COMPILED_BYTES: u64 = 768 << 20;
/// Clauses in one export.
pub const EXPORT_CLAUSES: usize = 20_000_000;
/// Evaluations to export one rule instance that has no known shape.
pub const EXPORT_EVALUATIONS: usize = 2_000_000;
/// Solutions on a contact sheet, unless the command asks for more.
pub const SHEET_PICTURES: u64 = 100;
/// The cost of one move.
pub const MOVE_COST: u64 = 1_000_000_000_000_000_000;
/// The values that one picture places.
pub const MARKS: usize = 1_000_000;
