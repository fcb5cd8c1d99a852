//! Parses and evaluates a guess of 24, which is an arithmetic expression of cards.

use std::fmt;
use std::ops::{Add, Div, Mul, Sub};

use nom::character::complete::{char, space0};
use nom::combinator::eof;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::hand::CardName;
use crate::base::text;

const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precedence {
    Sum,
    Product,
}

pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    fn is_zero(self) -> bool;
}

impl Operator {
    pub fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '-',
            Self::Multiply => '*',
            Self::Divide => '/',
        }
    }

    pub fn precedence(self) -> Precedence {
        match self {
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide => Precedence::Product,
        }
    }

    /// Gives nothing for a division by zero.
    #[inline]
    pub fn apply<N: Number>(self, left: N, right: N) -> Option<N> {
        match self {
            Self::Add => Some(left + right),
            Self::Subtract => Some(left - right),
            Self::Multiply => Some(left * right),
            Self::Divide => (!right.is_zero()).then(|| left / right),
        }
    }
}

impl Precedence {
    /// The operator that commutes, then its inverse.
    pub fn operators(self) -> [Operator; 2] {
        match self {
            Self::Sum => [Operator::Add, Operator::Subtract],
            Self::Product => [Operator::Multiply, Operator::Divide],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub name: CardName,
    pub text: &'a [u8],
}

#[derive(Debug)]
enum Step<'a> {
    Push(Operand<'a>),
    Apply(Operator),
}

/// An expression in postfix order. Unlike a tree, it needs no recursion however many operands it has.
#[derive(Debug)]
pub struct Expression<'a>(Vec<Step<'a>>);

#[derive(Debug)]
pub enum SyntaxError<'a> {
    Expected { what: &'static str, rest: &'a [u8] },
    TooDeep,
}

/// The input that remains after a part has been parsed, or an error.
type Parsed<'a> = Result<&'a [u8], SyntaxError<'a>>;

impl<'a> Expression<'a> {
    pub fn parse(input: &'a [u8]) -> Result<Self, SyntaxError<'a>> {
        let mut expression = Self(Vec::with_capacity(16));
        let rest = expression.chain(input, Precedence::Sum, 0)?;
        token(eof, rest).map_err(|_| expected("one of + - * /", rest))?;
        Ok(expression)
    }

    /// Parses operands that are joined by the operators of one precedence.
    fn chain(&mut self, mut input: &'a [u8], precedence: Precedence, depth: usize) -> Parsed<'a> {
        let [direct, inverse] = precedence.operators();
        let symbol = |operator: Operator| char(operator.symbol()).map(move |_| operator);
        let mut pending = None;
        loop {
            input = match precedence {
                Precedence::Sum => self.chain(input, Precedence::Product, depth)?,
                Precedence::Product => self.factor(input, depth)?,
            };
            self.0.extend(pending.map(Step::Apply));
            let Ok((rest, operator)) = token(symbol(direct).or(symbol(inverse)), input) else { return Ok(input) };
            (input, pending) = (rest, Some(operator));
        }
    }

    fn factor(&mut self, input: &'a [u8], depth: usize) -> Parsed<'a> {
        if let Ok((inside, _)) = token(char('('), input) {
            if depth == MAX_DEPTH {
                return Err(SyntaxError::TooDeep);
            }
            let rest = self.chain(inside, Precedence::Sum, depth + 1)?;
            return Ok(token(char(')'), rest).map_err(|_| expected("\")\" or one of + - * /", rest))?.0);
        }
        let (rest, name) = token(CardName::parse, input).map_err(|_| expected("a card or \"(\"", input))?;
        self.0.push(Step::Push(Operand { name, text: input[..input.len() - rest.len()].trim_ascii_start() }));
        Ok(rest)
    }

    pub fn operands(&self) -> impl Iterator<Item = Operand<'a>> {
        self.0.iter().filter_map(|step| match step {
            Step::Push(operand) => Some(*operand),
            Step::Apply(_) => None,
        })
    }

    /// Evaluates the expression, using `number` to turn each card's value into an `N`. Returns `None` for a division by
    /// zero.
    pub fn evaluate<N: Number>(&self, number: impl Fn(u8) -> N) -> Option<N> {
        let mut stack = Vec::with_capacity(self.0.len());
        for step in &self.0 {
            let result = match *step {
                Step::Push(operand) => number(operand.name.value),
                Step::Apply(operator) => {
                    let (right, left) = (stack.pop()?, stack.pop()?);
                    operator.apply(left, right)?
                }
            };
            stack.push(result);
        }
        stack.pop()
    }
}

fn token<'a, T>(
    parser: impl Parser<&'a [u8], Output = T, Error = nom::error::Error<&'a [u8]>>,
    input: &'a [u8],
) -> IResult<&'a [u8], T> {
    preceded(space0, parser).parse(input)
}

fn expected<'a>(what: &'static str, rest: &'a [u8]) -> SyntaxError<'a> {
    SyntaxError::Expected { what, rest: rest.trim_ascii_start() }
}

impl fmt::Display for SyntaxError<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expected { what, rest: [] } => write!(formatter, "expected {what} at the end"),
            Self::Expected { what, rest } => write!(formatter, "expected {what} at \"{}\"", text::clipped(rest, 20)),
            Self::TooDeep => write!(formatter, "brackets nest over {MAX_DEPTH} deep"),
        }
    }
}

#[cfg(test)]
mod tests {
    use num_rational::Rational64;

    use super::*;

    fn value(text: &str) -> Result<String, String> {
        let expression = Expression::parse(text.as_bytes()).map_err(|error| error.to_string())?;
        let value = expression.evaluate(|value| Rational64::from(i64::from(value)));
        Ok(value.map_or("undefined".into(), |value| value.to_string()))
    }

    #[test]
    fn operators_bind_as_usual() {
        for (text, result) in [
            ("2+3*4", "14"),
            ("2*3+4", "10"),
            ("9-3-2", "4"),
            ("8/4/2", "1"),
            ("8/3*2", "16/3"),
            ("( ( ( 5C + 10S ) - 9C ) * 4H )", "24"),
            ("js\t*a-Q+13", "12"),
            ("1/(2-2)", "undefined"),
        ] {
            assert_eq!(value(text).unwrap(), result, "{text}");
        }
    }

    #[test]
    fn an_error_says_what_was_expected_and_where() {
        for (text, error) in [
            ("-1+2", "expected a card or \"(\" at \"-1+2\""),
            ("1+", "expected a card or \"(\" at the end"),
            ("2**3", "expected a card or \"(\" at \"*3\""),
            ("11S+1", "expected a card or \"(\" at \"11S+1\""),
            ("(1+2", "expected \")\" or one of + - * / at the end"),
            ("1+2)", "expected one of + - * / at \")\""),
            ("2(3+4)", "expected one of + - * / at \"(3+4)\""),
            ("1 0", "expected one of + - * / at \"0\""),
            ("4*6 = 24", "expected one of + - * / at \"= 24\""),
            ("4.0\x1b", "expected one of + - * / at \".0\\x1b\""),
        ] {
            assert_eq!(value(text).unwrap_err(), error);
        }
    }

    #[test]
    fn brackets_nest_64_deep_and_no_more() {
        let nested = |depth| value(&format!("{}1+2{}", "(".repeat(depth), ")".repeat(depth)));
        assert_eq!(nested(64).unwrap(), "3");
        assert_eq!(nested(65).unwrap_err(), "brackets nest over 64 deep");
        assert_eq!(nested(30_000).unwrap_err(), "brackets nest over 64 deep");
    }
}
