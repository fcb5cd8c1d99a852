//! Terms are the expressions that the search builds. They share their subexpressions. This module also writes them as
//! text.

use super::fraction::Fraction;
use crate::games::twenty_four::expression::{Operator, Precedence};
use crate::games::twenty_four::fingerprint::Fingerprint;
use crate::games::twenty_four::hand::HAND_SIZES;

/// A position in the list of all terms.
pub type TermId = u32;

#[derive(Clone, Copy)]
pub struct Term {
    pub fingerprint: Fingerprint,
    /// How hard the term is to read. Of several terms that are the same function, the least awkward is kept.
    pub awkwardness: u8,
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Card(u8),
    Joined(Operator, [TermId; 2]),
}

/// The awkwardness of an intermediate result that is negative, that needs brackets, or that is a fraction.
const NEGATIVE: u8 = 16;
const BRACKETS: u8 = 5;
const FRACTION: u8 = 1;

/// What an operator adds to a term's awkwardness.
#[derive(Clone, Copy)]
pub struct Awkwardness {
    operator: Operator,
    /// What each operand adds if it is a separate step of the calculation, as a sum inside a product is.
    steps: [u8; 2],
}

impl Awkwardness {
    pub fn new(operator: Operator, [left, right]: [Fraction; 2]) -> Self {
        let brackets = BRACKETS * u8::from(operator.precedence() == Precedence::Product);
        let step = |value: Fraction| {
            NEGATIVE * u8::from(value.is_negative()) + brackets + FRACTION * u8::from(!value.is_whole())
        };
        Self { operator, steps: [step(left), step(right)] }
    }

    /// The awkwardness of the term that joins these two.
    #[inline]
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
pub fn write(terms: &[Term], id: TermId, text: &mut String) {
    match terms[id as usize].shape {
        Shape::Card(value) => {
            if value >= 10 {
                text.push('1');
            }
            text.push(char::from(b'0' + value % 10));
        }
        Shape::Joined(operator, _) => {
            let mut chain = Chain { precedence: operator.precedence(), operands: [[0; _]; _], counts: [0; _] };
            chain.gather(terms, id, false);
            chain.write(terms, text);
        }
    }
}

/// A sum or a product, however it was nested: the operands of its commuting operator, then those of the inverse.
struct Chain {
    precedence: Precedence,
    operands: [[TermId; *HAND_SIZES.end()]; 2],
    counts: [usize; 2],
}

impl Chain {
    fn gather(&mut self, terms: &[Term], id: TermId, inverted: bool) {
        match terms[id as usize].shape {
            Shape::Joined(operator, [left, right]) if operator.precedence() == self.precedence => {
                let [_, inverse] = self.precedence.operators();
                self.gather(terms, left, inverted);
                self.gather(terms, right, inverted != (operator == inverse));
            }
            _ => {
                let side = usize::from(inverted);
                self.operands[side][self.counts[side]] = id;
                self.counts[side] += 1;
            }
        }
    }

    fn write(&self, terms: &[Term], text: &mut String) {
        let start = text.len();
        for (side, operator) in self.precedence.operators().into_iter().enumerate() {
            for &id in &self.operands[side][..self.counts[side]] {
                if text.len() > start {
                    text.push(operator.symbol());
                }
                if self.precedence == Precedence::Product && matches!(terms[id as usize].shape, Shape::Joined(..)) {
                    text.push('(');
                    write(terms, id, text);
                    text.push(')');
                } else {
                    write(terms, id, text);
                }
            }
        }
    }
}
