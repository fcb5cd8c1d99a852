//! Par: the cost of the textbook strategy, which always guesses the first word that is still possible.

use super::adversary::Adversary;
use super::lexicon::Lexicon;
use super::rules::Answer;
use crate::games::dictionary::WordId;

#[derive(Clone, Copy)]
struct Candidate {
    id: WordId,
    /// How many rounds have it as their secret.
    rounds: u32,
    answer: Option<Answer>,
}

/// The total number of guesses that the textbook strategy needs, if it plays one round for each of `secrets`.
pub fn on_secrets(lexicon: &Lexicon, secrets: impl IntoIterator<Item = WordId>) -> u64 {
    let mut candidates: Vec<_> = lexicon.ids().map(|id| Candidate { id, rounds: 0, answer: None }).collect();
    for secret in secrets {
        candidates[secret as usize].rounds += 1;
    }
    cost(lexicon, &mut candidates)
}

/// Rounds that have had the same answers share their next guess, so each set of candidates is split only once.
fn cost(lexicon: &Lexicon, candidates: &mut [Candidate]) -> u64 {
    let rounds: u64 = candidates.iter().map(|candidate| u64::from(candidate.rounds)).sum();
    if rounds == 0 || candidates.len() == 1 {
        return rounds;
    }
    let guess = lexicon.word(candidates.iter().map(|candidate| candidate.id).fold(WordId::MAX, WordId::min));
    for candidate in candidates.iter_mut() {
        candidate.answer = Some(lexicon.answer(guess, candidate.id)).filter(|answer| !answer.correct);
    }
    candidates.sort_unstable_by_key(|candidate| candidate.answer);
    let unsolved = candidates.chunk_by_mut(|a, b| a.answer == b.answer).filter(|part| part[0].answer.is_some());
    rounds + unsolved.map(|part| cost(lexicon, part)).sum::<u64>()
}

/// The cost of one round against the adversary.
pub fn against_adversary(lexicon: &Lexicon) -> u64 {
    let mut adversary = Adversary::new(lexicon);
    let mut guesses = 1;
    while !adversary.answer(lexicon.word(adversary.first_possible())).correct {
        guesses += 1;
    }
    guesses
}
