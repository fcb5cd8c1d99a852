//! Compiles rules for system calls into a seccomp filter.
//!
//! seccompiler's filter compares a call's number with each of its rules in turn. When a filter is installed, the kernel
//! runs it once for every call number, to learn which calls are always allowed. With such a filter, that would take a
//! quarter of a short case's time. Here a binary search comes first, and seccompiler's code gets only the calls whose
//! arguments matter.

use std::collections::BTreeMap;
use std::io;

use libc::{BPF_ABS, BPF_JA, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, SECCOMP_RET_ALLOW, SECCOMP_RET_TRAP, c_long};
use seccompiler::{BackendError, BpfProgram, SeccompAction, SeccompFilter, sock_filter};

use super::rules::Rules;

/// What the kernel is to do with a call: a `SECCOMP_RET` value.
pub type Action = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Return(Action),
    CheckArguments,
}

/// The first call number of a range, and the outcome of its calls. A range ends where the next one begins.
type Range = (c_long, Outcome);

/// Compiles a filter in which a call gets the action of the first of `parts` that matches it. `last_range` is a call
/// number and an action: all calls from that number on get that action. Any other call is allowed.
pub fn compile(parts: Vec<(Rules, Action)>, last_range: (c_long, Action)) -> io::Result<BpfProgram> {
    let (mut outcomes, mut argument_checks) = (BTreeMap::new(), Vec::new());
    for (rules, action) in parts {
        for (call, is_unconditional) in rules.calls() {
            outcomes.entry(call).or_insert(if is_unconditional {
                Outcome::Return(action)
            } else {
                Outcome::CheckArguments
            });
        }
        let checked = rules.only(|call| outcomes[&call] == Outcome::CheckArguments);
        argument_checks.extend(matching(checked, action)?);
    }
    // With no rules, seccompiler only checks the architecture, without which a number means nothing.
    let mut program = matching(Rules::default(), SECCOMP_RET_ALLOW)?;
    // Load the call's number, which is the first word of the data that a filter is given.
    program.push(instruction(BPF_LD | BPF_W | BPF_ABS, 0));
    program.extend(search(&ranges(&outcomes, last_range)));
    program.extend(argument_checks);
    program.push(instruction(BPF_RET, SECCOMP_RET_ALLOW));
    Ok(program)
}

fn ranges(outcomes: &BTreeMap<c_long, Outcome>, (end, last_action): (c_long, Action)) -> Vec<Range> {
    let range = |call| (call, outcomes.get(&call).copied().unwrap_or(Outcome::Return(SECCOMP_RET_ALLOW)));
    let mut ranges: Vec<Range> = (0..end).map(range).chain([(end, Outcome::Return(last_action))]).collect();
    ranges.dedup_by_key(|&mut (_, outcome)| outcome);
    ranges
}

/// Makes a program that finds the range of a call's number by binary search. The program returns that range's action.
/// If the arguments must be checked, it goes on to the instructions that follow it.
fn search(ranges: &[Range]) -> BpfProgram {
    // Jumps go only forwards, so the program is written from its end. This writes the search of `ranges`, and returns
    // the place where it starts. A place is the number of instructions from there to the end, so the place 0 is
    // whatever follows the program.
    fn write(ranges: &[Range], reversed: &mut BpfProgram) -> usize {
        let step = match ranges {
            [(_, Outcome::CheckArguments)] => return 0,
            [(_, Outcome::Return(action))] => instruction(BPF_RET, *action),
            _ => {
                let (low, high) = ranges.split_at(ranges.len() / 2);
                let places = [write(high, reversed), write(low, reversed)];
                let [jt, jf] = places.map(|place| u8::try_from(reversed.len() - place).expect("the rules are few"));
                sock_filter { jt, jf, ..instruction(BPF_JMP | BPF_JGE, high[0].0 as u32) }
            }
        };
        // Ranges with the same action share one return instruction.
        let written = reversed.iter().position(|earlier| *earlier == step && u32::from(step.code) == BPF_RET);
        1 + written.unwrap_or_else(|| {
            reversed.push(step);
            reversed.len() - 1
        })
    }
    let mut program = Vec::new();
    write(ranges, &mut program);
    program.reverse();
    program
}

/// A part of a filter that returns `action` for a call that matches, and otherwise goes on to the next part.
/// seccompiler makes only whole filters, and lacks the supervisor's action, so its returns are replaced.
fn matching(rules: Rules, action: Action) -> io::Result<BpfProgram> {
    let compile = || -> Result<BpfProgram, BackendError> {
        let machine = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(rules.for_seccompiler()?, SeccompAction::Allow, SeccompAction::Trap, machine)?.try_into()
    };
    let mut program = compile().map_err(io::Error::other)?;
    for (to_end, step) in program.iter_mut().rev().enumerate() {
        match (u32::from(step.code), step.k) {
            (BPF_RET, SECCOMP_RET_ALLOW) => *step = instruction(BPF_JMP | BPF_JA, to_end as u32),
            (BPF_RET, SECCOMP_RET_TRAP) => step.k = action,
            _ => {}
        }
    }
    Ok(program)
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn run(search: &[sock_filter], call: c_long) -> Outcome {
        let mut next = 0;
        while let Some(step) = search.get(next) {
            if u32::from(step.code) == BPF_RET {
                return Outcome::Return(step.k);
            }
            next += 1 + usize::from(if call >= step.k.into() { step.jt } else { step.jf });
        }
        assert_eq!(next, search.len());
        Outcome::CheckArguments
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_search_finds_the_outcome_of_every_call(calls in prop::collection::btree_map(0..424 as c_long, 0..3u32, 0..110)) {
            let outcome = |kind| if kind == 0 { Outcome::CheckArguments } else { Outcome::Return(kind) };
            let outcomes = calls.into_iter().map(|(call, kind)| (call, outcome(kind))).collect();
            let search = search(&ranges(&outcomes, (424, 9)));
            for call in 0..500 {
                let otherwise = Outcome::Return(if call < 424 { SECCOMP_RET_ALLOW } else { 9 });
                prop_assert_eq!(run(&search, call), outcomes.get(&call).copied().unwrap_or(otherwise));
            }
        }
    }
}
