//! Real numbers.

use super::Kernel;
use super::arguments::Given;
use super::entry::{Arguments, Entry, Topic, named, whole};
use super::numbers::abs;
use super::roots::exact_word_root;
use crate::value::{Failure, Operator, Outcome, Ratio, Value, logarithm, operate, power};

const T: Topic = Topic("reals");

pub(super) static ENTRIES: &[Entry] = &[
    T.constant("pi", |_, _| Ok(Value::Real(std::f64::consts::PI)))
        .doc("The ratio of a circle's circumference to its diameter.")
        .example("3.14 < pi < 3.15"),
    T.function("exp", &[whole("x")], |_, a| apply(a, f64::exp))
        .kernel(on_any(f64::exp))
        .doc("e to the power `x`.")
        .example("exp(0) == 1"),
    T.function("ln", &[whole("x")], |_, a| Value::real(logarithm(a.at(0))?))
        .kernel(on_any(f64::ln))
        .doc("The natural logarithm. Undefined unless `x` is positive.")
        .example("close(ln(exp(2)), 2)"),
    T.function("sin", &[whole("x")], |_, a| apply(a, f64::sin))
        .kernel(on_any(f64::sin))
        .doc("The sine of an angle in radians.")
        .example("close(sin(pi / 6), 0.5)"),
    T.function("cos", &[whole("x")], |_, a| apply(a, f64::cos))
        .kernel(on_any(f64::cos))
        .doc("The cosine of an angle in radians.")
        .example("close(cos(pi), -1)"),
    T.function("tan", &[whole("x")], |_, a| apply(a, f64::tan))
        .kernel(on_any(f64::tan))
        .doc("The tangent of an angle in radians.")
        .example("close(tan(pi / 4), 1)"),
    T.function("asin", &[whole("x")], |_, a| apply(a, f64::asin))
        .kernel(on_any(f64::asin))
        .doc("The angle, in radians, whose sine is `x`.")
        .example("close(asin(1), pi / 2)"),
    T.function("acos", &[whole("x")], |_, a| apply(a, f64::acos))
        .kernel(on_any(f64::acos))
        .doc("The angle, in radians, whose cosine is `x`.")
        .example("close(acos(-1), pi)"),
    T.function("atan", &[whole("x")], |_, a| apply(a, f64::atan))
        .kernel(on_any(f64::atan))
        .doc("The angle, in radians, whose tangent is `x`.")
        .example("close(atan(1), pi / 4)"),
    T.function("real", &[whole("x")], |_, a| apply(a, |x| x))
        .kernel(on_any(|x| x))
        .doc("The nearest real, a 64-bit float.")
        .example("text(real(1 / 4)) == \"0.25\""),
    T.function("sqrt", &[whole("x")], |_, a| sqrt(a.at(0)))
        .kernel(Kernel::Real { function: f64::sqrt, takes_exact: false })
        .doc("The square root: exact when it can be, and otherwise a real.")
        .example("sqrt(9 / 4) == 3 / 2"),
    T.test("close", &[whole("a"), whole("b"), named("tolerance", "1e-9")], |_, a| close(a))
        .doc("Whether two numbers differ by no more than the tolerance, which is relative above 1 and absolute below.")
        .example("close(sqrt(2)^2, 2)"),
];

const fn on_any(function: fn(f64) -> f64) -> Kernel {
    Kernel::Real { function, takes_exact: true }
}

fn apply(a: &Arguments, function: fn(f64) -> f64) -> Outcome {
    Value::real(function(a.at(0).to_f64()?))
}

pub fn sqrt(x: &Value) -> Outcome {
    let exact_root = |it: Ratio| {
        Some(Ratio { numerator: exact_word_root(it.numerator)?, denominator: exact_word_root(it.denominator)? })
    };
    match (x, x.ratio().map(exact_root), x.to_f64()?) {
        (.., ..0.0) => Err(Failure::undefined("a negative number has no square root")),
        (_, Some(Some(root)), _) => Ok(root.into()),
        (Value::Int(_) | Value::Real(_), _, nearest) => Value::real(nearest.sqrt()),
        (_, Some(None), nearest) => Value::real(nearest.powf(0.5)),
        _ => power(x, &Value::quotient(1.into(), 2.into())?),
    }
}

fn close(a: &Arguments) -> Outcome {
    let (x, y, tolerance) = (a.at(0), a.at(1), a.given(2).unwrap_or(&Value::Real(1e-9)));
    tolerance.to_f64()?;
    let scale = abs(x)?.max(abs(y)?).max(Value::Int(1));
    let gap = abs(&operate(Operator::Subtract, x, y)?)?;
    Ok((operate(Operator::Divide, &gap, &scale)? <= *tolerance).into())
}
