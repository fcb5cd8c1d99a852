//! Expressions that share their parts, and how they read.

use std::fmt::{self, Write};

use super::fraction::Fraction;
use crate::games::twenty_four::expression::{Operator, Precedence};
use crate::games::twenty_four::fingerprint::Fingerprint;

/// A position in the list of all terms.
pub type TermId = u32;

#[derive(Clone, Copy)]
pub struct Term {
    pub fingerprint: Fingerprint,
    /// Of the terms that are one function, the least awkward is kept.
    pub awkwardness: u8,
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Card(u8),
    Joined(Operator, [TermId; 2]),
}

/// What an operator adds to a term's awkwardness. People put up with anything sooner than a negative number.
#[derive(Clone, Copy)]
pub struct Awkwardness {
    operator: Operator,
    /// For each operand, if it has operators of the other precedence and so is a step of its own.
    steps: [u8; 2],
}

impl Awkwardness {
    pub fn new(operator: Operator, operands: [Fraction; 2]) -> Self {
        let brackets = 5 * u8::from(operator.precedence() == Precedence::Product);
        let step = |value: Fraction| 16 * u8::from(value.is_negative()) + brackets + u8::from(!value.is_whole());
        Self { operator, steps: operands.map(step) }
    }

    pub fn of(self, left: &Term, right: &Term) -> u8 {
        let operand = |term: &Term, step: u8| match term.shape {
            Shape::Joined(inner, _) if inner.precedence() != self.operator.precedence() => term.awkwardness + step,
            _ => term.awkwardness,
        };
        let own = match self.operator {
            Operator::Add | Operator::Subtract => 0,
            Operator::Multiply => 1,
            Operator::Divide => 2,
        };
        own + operand(left, self.steps[0]) + operand(right, self.steps[1])
    }
}

/// Writes a term with what it adds before what it subtracts, and what it multiplies by before what it divides by.
/// Then only a sum within a product needs brackets.
pub fn write(terms: &[Term], id: TermId, output: &mut impl Write) -> fmt::Result {
    match terms[id as usize].shape {
        Shape::Card(value) => write!(output, "{value}"),
        Shape::Joined(operator, _) => {
            let precedence = operator.precedence();
            let mut first = true;
            for (joiner, wanted) in precedence.operators().into_iter().zip([false, true]) {
                each_operand(terms, id, precedence, false, &mut |operand, inverted| {
                    if inverted != wanted {
                        return Ok(());
                    }
                    if !std::mem::take(&mut first) {
                        output.write_char(joiner.symbol())?;
                    }
                    write_operand(terms, operand, precedence, output)
                })?;
            }
            Ok(())
        }
    }
}

fn write_operand(terms: &[Term], id: TermId, within: Precedence, output: &mut impl Write) -> fmt::Result {
    if within == Precedence::Sum || matches!(terms[id as usize].shape, Shape::Card(_)) {
        return write(terms, id, output);
    }
    output.write_char('(')?;
    write(terms, id, output)?;
    output.write_char(')')
}

/// Visits the operands of a sum or a product, however it is nested, and says which are subtracted or divided by.
fn each_operand(
    terms: &[Term],
    id: TermId,
    precedence: Precedence,
    inverted: bool,
    visit: &mut impl FnMut(TermId, bool) -> fmt::Result,
) -> fmt::Result {
    match terms[id as usize].shape {
        Shape::Joined(operator, [left, right]) if operator.precedence() == precedence => {
            each_operand(terms, left, precedence, inverted, visit)?;
            each_operand(terms, right, precedence, inverted != (operator == precedence.operators()[1]), visit)
        }
        _ => visit(id, inverted),
    }
}
