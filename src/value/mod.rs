//! The values of the language.

use num_bigint::BigInt;
use num_rational::BigRational;
use std::any::Any;
use std::sync::Arc;

/// Cloning is cheap. Numbers are normalised: `Big` is outside `i64`, and a `Fraction` is not whole.
#[derive(Clone)]
pub enum Value {
    Blank,
    Bool(bool),
    Int(i64),
    Big(Arc<BigInt>),
    Fraction(Arc<BigRational>),
    /// Always finite.
    Real(f64),
    Text(Text),
    Member(Member),
    Tuple(Arc<[Value]>),
    List(Arc<[Value]>),
    Range(Arc<Range>),
    Map(Arc<Map>),
    Board(Arc<Board>),
    Function(Function),
    /// Stands for a value that has not been read. It may be moved between sequences, but not looked at.
    Unknown(u32),
}

/// Opaque here: only the evaluator can call one.
pub type Function = Arc<dyn Any + Send + Sync>;

pub struct Enum {
    pub name: String,
    pub members: Vec<String>,
    /// Orders the members of different enums.
    pub rank: u32,
}

#[derive(Clone)]
pub struct Member {
    pub of: Arc<Enum>,
    pub index: u32,
}

#[derive(Clone)]
pub struct Text;
pub struct Range;
pub struct Map;
pub struct Board;

/// Why an operation gave no value. The evaluator adds the span.
#[derive(Clone, Debug)]
pub enum Failure {
    /// An undefined operation, which makes the nearest test false if an unknown caused it.
    Undefined(Message),
    /// A mistake whatever caused it, such as a wrong kind or a limit passed.
    Mistake(Message),
    /// The evaluator gave up during a callback, and holds the reason. Pass it on unchanged.
    Abandoned,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub text: std::borrow::Cow<'static, str>,
    pub help: Option<std::borrow::Cow<'static, str>>,
}

pub type Outcome<T = Value> = Result<T, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Join,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

/// The format after `:` in an f-text.
#[derive(Clone, Debug, Default)]
pub struct Format;
