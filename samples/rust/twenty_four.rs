//! Plays 24: joins any two terms by any operator until one term is left.

use std::collections::BTreeSet;
use std::error::Error;
use std::io;

const RANKS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/// An expression and its exact value, `top / bottom`.
#[derive(Clone)]
struct Term {
    top: i64,
    bottom: i64,
    text: String,
}

fn card(name: &str) -> Option<Term> {
    let value = RANKS.iter().position(|rank| name.starts_with(rank))? as i64 + 1;
    Some(Term { top: value, bottom: 1, text: value.to_string() })
}

fn joined<'a>(a: &'a Term, b: &'a Term) -> impl Iterator<Item = Term> + 'a {
    let values = [
        ('+', a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom),
        ('-', a.top * b.bottom - b.top * a.bottom, a.bottom * b.bottom),
        ('*', a.top * b.top, a.bottom * b.bottom),
        ('/', a.top * b.bottom, a.bottom * b.top),
    ];
    let defined = values.into_iter().filter(|&(_, _, bottom)| bottom != 0);
    defined.map(|(sign, top, bottom)| Term { top, bottom, text: format!("({}{sign}{})", a.text, b.text) })
}

fn search(terms: &[Term], target: i64, solutions: &mut BTreeSet<String>) {
    if terms.len() == 1 && terms[0].top == target * terms[0].bottom {
        solutions.insert(terms[0].text.clone());
    }
    for left in 0..terms.len() {
        for right in (0..terms.len()).filter(|&right| right != left) {
            for term in joined(&terms[left], &terms[right]) {
                let mut rest = terms.to_vec();
                rest[left] = term;
                rest.remove(right);
                search(&rest, target, solutions);
            }
        }
    }
}

fn play_round(hand: &[Term], target: i64, one_is_enough: bool) {
    let mut solutions = BTreeSet::new();
    search(hand, target, &mut solutions);
    // A repeat costs nothing, and moves need not wait for their answers; `main` skips the RESULT lines.
    for solution in solutions {
        println!("GUESS {solution}");
        if one_is_enough {
            return;
        }
    }
    println!("PASS");
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut target, mut one_is_enough) = (24, false);
    for line in io::stdin().lines() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["RULES", number, find, _] => (target, one_is_enough) = (number.parse()?, find == "one"),
            ["HAND", _, ref cards @ ..] => {
                let hand: Option<Vec<_>> = cards.iter().copied().map(card).collect();
                play_round(&hand.ok_or("unknown card")?, target, one_is_enough);
            }
            _ => {}
        }
    }
    Ok(())
}
