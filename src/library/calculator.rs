//! Arithmetic written in a text.

use super::host::Host;
use crate::limits;
use crate::value::{Failure, Operator, Outcome, Value, integer_of_digits, negate, operate};

pub(super) fn calculate(host: &mut dyn Host, text: &str) -> Outcome {
    let mut calculator = Calculator { host, rest: text, depth: 0 };
    let value = calculator.sum()?;
    if calculator.rest.trim_start().is_empty() { Ok(value) } else { Err(malformed("an operator")) }
}

/// Recursive descent, a method for each level of precedence.
struct Calculator<'a> {
    host: &'a mut dyn Host,
    rest: &'a str,
    depth: usize,
}

impl Calculator<'_> {
    fn sum(&mut self) -> Outcome {
        self.chain([Operator::Add, Operator::Subtract], Self::product)
    }

    fn product(&mut self) -> Outcome {
        self.chain([Operator::Multiply, Operator::Divide], Self::signed)
    }

    fn chain(&mut self, operators: [Operator; 2], operand: fn(&mut Self) -> Outcome) -> Outcome {
        let mut value = operand(self)?;
        while let Some(operator) = operators.into_iter().find(|operator| self.take(operator.symbol())) {
            self.host.poll()?;
            value = operate(operator, &value, &operand(self)?)?;
        }
        Ok(value)
    }

    fn signed(&mut self) -> Outcome {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let limit = limits::NESTING;
            return Err(Failure::mistake(format!("this calculation is nested too deeply: the limit is {limit}")));
        }
        let value = if self.take("-") { negate(&self.power()?) } else { self.power() };
        self.depth -= 1;
        value
    }

    fn power(&mut self) -> Outcome {
        let base = self.operand()?;
        if !self.take("^") {
            return Ok(base);
        }
        match operate(Operator::Power, &base, &self.signed()?)? {
            Value::Real(_) => Err(Failure::undefined("this calculation has no exact value")),
            exact => Ok(exact),
        }
    }

    fn operand(&mut self) -> Outcome {
        if self.take("(") {
            let value = self.sum()?;
            return if self.take(")") { Ok(value) } else { Err(malformed("`)`")) };
        }
        let digits;
        (digits, self.rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() { Err(malformed("an integer")) } else { integer_of_digits(digits) }
    }

    /// Skips spaces, and then the symbol if it comes next.
    fn take(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }
}

fn malformed(lacking: &str) -> Failure {
    Failure::undefined(["this calculation is malformed: ", lacking, " is missing"].concat())
        .help("a calculation holds integers, `+ - * / ^`, brackets and spaces")
}
