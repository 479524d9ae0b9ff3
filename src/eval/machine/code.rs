//! The machine's instructions, and the tables that they refer to.

use super::array::Array;
use super::credit::Credit;
use super::word::Word;
use crate::library::{Entry, Kernel, Step};
use crate::program::{Expr, GlobalId, Lambda, Piece, Slot};
use crate::value::{Operator, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::sync::Arc;

/// A place in the window of the routine that is running.
pub type Register = u8;
pub const WINDOW: usize = 256;
/// A place in [`Code::ops`]. While a routine is being lowered, it is a label.
pub type Address = u32;

/// Where every run returns to, and the start of a routine that could not be compiled.
pub const FINISH: Address = 0;
pub const BAIL: Address = 1;

/// `to` takes the result. An instruction with `when` jumps to `target` if its test comes out so.
///
/// A loop has three registers from `state`: the item, the sequence, and how many items it has given. A loop that
/// counts has its last item and its step in the second and third. `call` is a place in [`Code::builtins`].
#[derive(Clone, Copy)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Op {
    Finish,
    /// Leaves the evaluation to the tree walker.
    Bail,
    Set { to: Register, word: Word },
    Load { to: Register, constant: u32 },
    Copy { to: Register, from: Register },
    /// A list whose parts are its items is taken as they are, even if they spell no member.
    Read { to: Register, unknown: u32 },
    /// Notes the use of an input, which depends on unknowns if that bit of the mask is set.
    Touch { mask: Register, bit: u8 },

    Add { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Multiply { to: Register, a: Register, b: Register },
    Quotient { to: Register, a: Register, b: Register },
    Remainder { to: Register, a: Register, b: Register },
    Operate { to: Register, a: Register, b: Register, operator: Operator },
    AddConstant { to: Register, a: Register, word: Word },
    MultiplyConstant { to: Register, a: Register, word: Word },
    QuotientConstant { to: Register, a: Register, shift: u8, divisor: u32, reciprocal: u64 },
    RemainderConstant { to: Register, a: Register, shift: u8, divisor: u32, reciprocal: u64 },
    Square { to: Register, a: Register },
    Negate { to: Register, a: Register },

    Jump { target: Address },
    IfTrue { a: Register, when: bool, target: Address },
    IfSet { a: Register, target: Address },
    /// `was_read` says that an operand is an unknown which [`Op::Read`] has read.
    IfEqual { a: Register, b: Register, when: bool, was_read: bool, target: Address },
    IfEqualConstant { a: Register, when: bool, was_read: bool, target: Address, word: Word },
    IfLess { a: Register, b: Register, when: bool, target: Address },
    IfLessConstant { a: Register, when: bool, target: Address, word: Word },
    IfMoreConstant { a: Register, when: bool, target: Address, word: Word },
    IfIn { a: Register, b: Register, when: bool, target: Address },
    /// Goes to the instruction at a position, from 1, among those that follow.
    Switch { a: Register, count: u32 },

    /// Notes the height of the pile. The instructions that build a value take their mark from `to`.
    Mark { to: Register },
    Push { a: Register },
    Seal { to: Register, is_tuple: bool },
    SealMap { to: Register, source: Register },
    SealText { to: Register, pieces: u32 },
    Unpack { first: Register, a: Register, count: u8 },
    /// With `reads`, an item that is an unknown is read.
    Index { to: Register, a: Register, key: Register, reads: bool },
    /// The keys are on the pile.
    Lookup { to: Register, a: Register, reads: bool },
    Slice { to: Register, a: Register, first: Register, last: Register },
    Range { to: Register, first: Register, last: Register, step: Option<Register> },

    /// These four start a loop and jump to its [`Op::Next`]. The first has the ends of a range in `state`.
    StartRange { state: Register, target: Address },
    Start { state: Register, may_count: bool, may_stop: bool, target: Address },
    StartKeys { state: Register, call: u32, target: Address },
    StartPicks { state: Register, call: u32, target: Address },
    /// Jumps if there is another item. A pass counts for so many ticks.
    Next { state: Register, ticks: u8, target: Address },
    NextPick { state: Register, target: Address },
    /// The key of a loop's item.
    Key { to: Register, state: Register },

    Builtin { to: Register, call: u32 },
    /// The results of the built-in's function are on the pile.
    Replay { to: Register, call: u32 },
    Recast { to: Register, a: Register, is_tuple: bool, call: u32 },
    Text { to: Register, a: Register, call: u32 },
    Reverse { to: Register, a: Register, call: u32 },
    Length { to: Register, a: Register, call: u32 },
    /// `feeds` says that the result serves only the next instruction, which is of the same kind.
    OnList { to: Register, a: Register, feeds: bool, call: u32, kernel: &'static Kernel },
    OnInteger { to: Register, a: Register, call: u32, kernel: fn(i64) -> Option<i64> },
    TestInteger { to: Register, a: Register, call: u32, kernel: fn(i64) -> bool },
    TestIntegers { to: Register, a: Register, b: Register, call: u32, kernel: fn(i64, i64) -> bool },
    OnReal { to: Register, a: Register, takes_exact: bool, call: u32, kernel: fn(f64) -> f64 },
    /// Gives `b` if it is better than `a`, or if that has no value.
    Extreme { to: Register, a: Register, b: Register, better: Ordering },
    /// A fold has its total in `state`, and then the mark of the items that wait on the pile.
    Sum { state: Register, a: Register, call: u32 },
    Fold { state: Register, a: Register, call: u32, step: Step },
    EndFold { state: Register, call: u32 },
    /// Keeps the best item in `state`, and its rank after that.
    Best { state: Register, item: Register, rank: Register, better: Ordering },

    /// The window of the routine starts at `first`, which has the first argument and takes the result.
    Call { first: Register, routine: u32 },
    CallValue { first: Register, function: Register, count: u8 },
    Let { first: Register, routine: u32 },
    Return { a: Register },
    /// Works out a `where` name at `target`, unless it has a value. The way back is kept in the register after it.
    Force { name: Register, target: Address },
    Resume { name: Register },
    Closure { to: Register, closure: u32 },
    Reason { to: Register, reason: u32 },

    /// Jumps with the kept value of an expression, if it has one. Otherwise `mark` serves the [`Op::Keep`] before `target`.
    /// `has_one_frame` says that the names of a rule's clauses have the same values whenever this is run.
    Recall { to: Register, mark: Register, has_one_frame: bool, target: Address, site: usize },
    Keep { a: Register, mark: Register, target: Address },
    /// What a [`Op::Recall`] becomes once it has a value for good.
    Fetch { to: Register, constant: u32, target: Address },
    /// Jumps with the value that a table has for a key. Otherwise the [`Op::Note`] before `target` gives it one.
    Consult { to: Register, key: Register, table: u32, target: Address },
    Note { a: Register, key: Register, table: u32, target: Address },
}

const _: () = assert!(size_of::<Op>() <= 16);

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump { target }
            | Self::IfTrue { target, .. }
            | Self::IfSet { target, .. }
            | Self::IfEqual { target, .. }
            | Self::IfEqualConstant { target, .. }
            | Self::IfLess { target, .. }
            | Self::IfLessConstant { target, .. }
            | Self::IfMoreConstant { target, .. }
            | Self::IfIn { target, .. }
            | Self::StartRange { target, .. }
            | Self::Start { target, .. }
            | Self::StartKeys { target, .. }
            | Self::StartPicks { target, .. }
            | Self::Next { target, .. }
            | Self::NextPick { target, .. }
            | Self::Force { target, .. }
            | Self::Recall { target, .. }
            | Self::Consult { target, .. }
            | Self::Note { target, .. }
            | Self::Keep { target, .. } => Some(target),
            _ => None,
        }
    }
}

/// Where a value is.
#[derive(Clone)]
pub enum Place {
    Constant(Value),
    Register(Register),
}

pub struct BuiltinCall {
    pub entry: &'static Entry,
    pub arguments: SmallVec<[Option<Place>; 2]>,
    /// Whether it has only the required arguments.
    pub suits_kernel: bool,
}

/// The register of a mask, and one bit of it.
pub type Bit = (Register, u8);

/// How to make a function value of a lambda.
pub struct Closure {
    pub lambda: Arc<Lambda>,
    pub owner: Option<Arc<Lambda>>,
    pub slots: u32,
    /// The local names that it uses. One that is an input has its bit.
    pub captured: Vec<(Slot, Place, Option<Bit>)>,
}

/// `among`, `knows` or `sure`, which the walker does.
pub struct Reason {
    pub expr: Expr,
    pub slots: u32,
    /// The local names that it uses, none of which depends on an unknown.
    pub names: Vec<(Slot, Place)>,
}

/// What the walker is sure to have met in evaluating something: a bit for each of the routine's parameters that it has
/// read, and [`AN_UNKNOWN`].
pub type Cause = u32;
pub const AN_UNKNOWN: Cause = 1 << 31;

/// What follows if an instruction is undefined, or a routine that it calls has no test around one that is.
pub struct Guard {
    /// Of the operands.
    pub cause: Cause,
    /// For a call, that of each argument.
    pub arguments: Vec<Cause>,
    pub catch: Catch,
}

/// The way to the nearest test.
#[derive(Clone, Copy)]
pub struct Catch {
    pub landing: Landing,
    /// The mark of the outermost value that is being built on the way.
    pub mark: Option<Register>,
}

#[derive(Clone, Copy)]
pub enum Landing {
    /// Where a test that is false goes, and the register of its truth if it has one.
    Test(Address, Option<Register>),
    Caller,
    /// The walker goes in another order here, and may meet an error first.
    Nowhere,
}

pub enum Source {
    /// With the `def` whose `where` names it can use.
    Function(Arc<Lambda>, Option<Arc<Lambda>>),
    Let(GlobalId),
}

/// A function or a `let` statement, which is compiled when it is first called.
pub struct Routine {
    pub source: Source,
    pub start: Option<Address>,
    /// The names that a lambda takes from around it. They follow its parameters and their mask.
    pub inputs: Vec<Slot>,
    pub credit: Credit,
    pub array: Array,
    /// For a `let`: the constant that holds its value, and the run that this is from.
    pub constant: u32,
    pub run: u32,
}

pub struct Code {
    pub ops: Vec<Op>,
    pub builtins: Vec<BuiltinCall>,
    pub closures: Vec<Closure>,
    pub texts: Vec<Vec<Piece>>,
    pub reasons: Vec<Reason>,
    /// By the address after the instruction.
    pub guards: FxHashMap<Address, Guard>,
    /// The entries that tables may yet be given between them.
    pub room_for_tables: usize,
    /// By the key of all that the value depends on, but for the values of unknowns.
    pub table_at: FxHashMap<Vec<u64>, u32>,
    pub routines: Vec<Routine>,
    /// By the address of the lambda or the body.
    pub routine_at: FxHashMap<usize, u32>,
    /// Whether some call reads an unknown that it passes, so that any integer may be one.
    pub reads_arguments: bool,
}

impl Default for Code {
    fn default() -> Self {
        Self {
            ops: vec![Op::Finish, Op::Bail],
            builtins: vec![],
            closures: vec![],
            texts: vec![],
            reasons: vec![],
            guards: FxHashMap::default(),
            room_for_tables: 0,
            table_at: FxHashMap::default(),
            routines: vec![],
            routine_at: FxHashMap::default(),
            reads_arguments: false,
        }
    }
}

/// Adds an entry to a table, and gives its place.
pub fn enter<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}

/// What the code for a part of the program is kept under. Code that was compiled outside its `def`, as when a condition is
/// tried on its own, cannot work out that `def`'s `where` names, and so is kept apart. No address is odd.
pub fn identity<T>(part: &T, owner: Option<&Arc<Lambda>>) -> usize {
    std::ptr::from_ref(part).addr() | usize::from(owner.is_some())
}
