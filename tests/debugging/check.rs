//! `referee check` finds bugs that are seeded into the starters, and shrinks them.

use std::fs;

use crate::common::{Workdir, has_tool, project_file};
use serde_json::Value;

/// What pieces of a starter are changed from and to, and what `check` makes of that.
struct Bug {
    name: &'static str,
    edits: &'static [[&'static str; 2]],
    verdict: &'static str,
    size: &'static str,
}

const fn bug(
    name: &'static str,
    edits: &'static [[&'static str; 2]],
    verdict: &'static str,
    size: &'static str,
) -> Bug {
    Bug { name, edits, verdict, size }
}

#[rustfmt::skip]
const WORD_BUGS: &[Bug] = &[
    bug("never considers the first word", &[["play_round(words)", "play_round(words[1:])"]], "RTE", "1 round, 1 word"),
    bug("never considers the last word", &[["play_round(words)", "play_round(words[:-1])"]], "RTE", "1 round, 1 word"),
    bug("counts a repeated letter once", &[["min(count, secret.count(letter))", "1"]], "RTE", "1 round, 2 words"),
    bug("counts every letter of the guess", &[["min(count, secret.count(letter))", "count"]], "RTE", "1 round, 2 words"),
    bug("takes a prefix for the secret", &[["if correct:", "if placed == len(guess):"]], "ILE", "1 round, 2 words"),
    bug("takes an anagram for the secret", &[["if correct:", "if correct or common == len(guess) > 3 and placed < 2:"]], "ILE", "1 round, 2 words"),
    bug("strikes out earlier secrets", &[["    return\n", "    return guess\n"], ["play_round(words)", "words.remove(play_round(words))"]], "RTE", "2 rounds, 1 word"),
    bug("cuts words at 16 letters", &[["[input() for", "[input()[:16] for"]], "RTE", "1 round, 1 word"),
    bug("does not flush", &[["print(\"GUESS\", guess, flush=True)", "out.write(f\"GUESS {guess}\\n\")"], ["def main", "out = open(1, 'w')\ndef main"]], "ILE", "1 round, 1 word"),
];

#[rustfmt::skip]
const BOGGLE_BUGS: &[Bug] = &[
    bug("uses a tile twice", &[[" and (r, c) not in used:", " and (r, c) != cell:"], ["used.remove", "used.discard"]], "PA", "1 round, 1 word, 3 tiles"),
    bug("never frees a tile", &[["used.remove(cell)", "pass"]], "PA", "1 round, 2 words, 8 tiles"),
    bug("takes no diagonal step", &[["if (r, c) in board and", "if (r == row or c == column) and (r, c) in board and"]], "PA", "1 round, 1 word, 16 tiles"),
    bug("stops at a word", &[["found.add(letters)", "found.add(letters)\n            return"]], "PA", "1 round, 2 words, 8 tiles"),
    bug("reads qu as q", &[["letters += board[cell]", "letters += board[cell][0]"]], "PA", "1 round, 1 word, 6 tiles"),
    bug("leaves out the shortest words", &[["len(word) >= shortest", "len(word) > shortest"]], "PA", "1 round, 1 word, 4 tiles"),
    bug("ignores the least length", &[["len(word) >= shortest", "len(word) >= 3"]], "PA", "1 round, 1 word, 3 tiles"),
    bug("wraps around an edge", &[["(column - 1, column, column + 1)", "((column - 1) % 4, column, (column + 1) % 4)"]], "PA", "1 round, 1 word, 8 tiles"),
    bug("takes the board for a square", &[["enumerate(row)}", "enumerate(row[:len(rows)])}"]], "PA", "1 round, 1 word, 4 tiles"),
    bug("stops at twelve letters", &[["range(1, len(word))", "range(1, min(12, len(word)))"]], "PA", "1 round, 1 word, 16 tiles"),
];

#[rustfmt::skip]
const HAND_BUGS: &[Bug] = &[
    bug("computes in floats", &[["yield Fraction(cards[0])", "yield float(cards[0])"]], "PA", "1 round, 4 cards"),
    bug("divides only evenly", &[["if b:\n        yield a / b, \"({0}/{1})\"\n    if a:", "if b and a % b == 0:\n        yield a / b, \"({0}/{1})\"\n    if a and b % a == 0:"]], "PA", "1 round, 4 cards"),
    bug("divides by zero", &[["if b:", "if True:"]], "RTE", "1 round, 3 cards"),
    bug("subtracts one way only", &[["    yield b - a, \"({1}-{0})\"\n", ""]], "PA", "1 round, 4 cards"),
    bug("adds a card at a time", &[["range(1, len(cards)):\n        for chosen", "{1, len(cards) - 1} if cards[1:] else []:\n        for chosen"]], "PA", "1 round, 4 cards"),
    bug("reads one digit of a ten", &[["card[:-1]", "card[0]"]], "RTE", "1 round, 2 cards"),
    bug("leaves out brackets", &[["\"({0}+{1})\"", "\"{0}+{1}\""]], "PA", "1 round, 3 cards"),
    bug("drops equal cards", &[["expressions(cards, int(target))", "expressions(tuple(set(cards)), int(target))"]], "PA", "1 round, 4 cards"),
    bug("waits when there is no solution", &[["        else:\n            print(\"PASS", "        if any(expressions(cards, int(target))):\n            print(\"PASS"]], "ILE", "1 round, 2 cards"),
];

fn starter(file: &str) -> String {
    fs::read_to_string(project_file("samples/python").join(file)).unwrap()
}

fn edited(source: &str, [from, to]: [&str; 2]) -> String {
    assert!(source.contains(from), "the starter lacks {from:?}");
    source.replacen(from, to, 1)
}

/// The only case of a check that failed.
fn failure(workdir: &Workdir, arguments: &str) -> Value {
    let run = workdir.run(&format!("check --json {arguments}")).exits(1).json();
    let [case] = &run["cases"].as_array().unwrap()[..] else { panic!("{run}") };
    case.clone()
}

fn size(case: &Value) -> &str {
    let remark = case["explanation"]["details"].as_array().unwrap().last().unwrap().as_str().unwrap();
    remark.rsplit(" to ").next().unwrap().trim_start_matches("not shrunk from ")
}

/// Plays its command, which must fail just as it did.
fn repeat(workdir: &Workdir, case: &Value) -> String {
    let command = case["explanation"]["again"].as_str().unwrap();
    let run = workdir.run(&command.replacen("referee", "--json", 1)).exits(1).json();
    let [again] = &run["cases"].as_array().unwrap()[..] else { panic!("{command}: {run}") };
    for field in ["verdict", "message", "rounds"] {
        assert_eq!(again[field], case[field], "{command}");
    }
    command.into()
}

fn finds(game: &str, file: &str, bugs: &[Bug]) {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::new();
    let found = bugs.iter().map(|bug| {
        workdir.write("solver.py", bug.edits.iter().fold(starter(file), |source, &edit| edited(&source, edit)));
        let case = failure(&workdir, &format!("--game {game} solver.py"));
        repeat(&workdir, &case);
        format!("{}: {}, {}\n", bug.name, case["verdict"].as_str().unwrap(), size(&case))
    });
    let found: String = found.collect();
    let expected: String = bugs.iter().map(|bug| format!("{}: {}, {}\n", bug.name, bug.verdict, bug.size)).collect();
    assert!(found == expected, "found:\n{found}\nexpected:\n{expected}");
}

#[test]
fn bugs_in_the_word_starter_are_found() {
    finds("word", "word.py", WORD_BUGS);
}

#[test]
fn bugs_in_the_boggle_starter_are_found() {
    finds("boggle", "boggle.py", BOGGLE_BUGS);
}

#[test]
fn bugs_in_the_starter_of_24_are_found() {
    finds("24", "twenty_four.py", HAND_BUGS);
}

#[test]
fn every_starter_passes() {
    let workdir = Workdir::new();
    let tools = [("c", "cc"), ("cpp", "g++"), ("go", "go"), ("java", "javac"), ("javascript", "node")];
    let mut count = 0;
    for (language, tool) in tools.into_iter().chain([("pascal", "fpc"), ("python", "python3"), ("rust", "rustc")]) {
        let files = fs::read_dir(project_file("samples").join(language)).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|_| has_tool(tool)) {
            // The other tests of the starters play a run's cases at their full size.
            let game = match file.file_stem().unwrap().to_str().unwrap() {
                "word" => "word",
                "boggle" => "boggle --words tone,note,rest --rounds 1",
                "twenty_four" => "24 --rounds 1",
                _ => continue,
            };
            let run =
                workdir.run(&format!("check --json --game {game} --cases 1 '{}'", file.display())).exits(0).json();
            let names = Vec::from_iter(run["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str()));
            assert!(names.len() > 9 && names[0].unwrap().starts_with("edge-") && names.last() == Some(&Some("1")));
            count += 1;
        }
    }
    assert!(count > 0);
}

/// The word starter, which goes wrong under a condition on `guess`, `possible` or `words`.
fn write_solver(workdir: &Workdir, name: &str, condition: &str, mistake: &str) {
    let step = format!("guess = possible[0]\n        if {condition}:\n            {mistake}");
    workdir.write(name, edited(&starter("word.py"), ["guess = possible[0]", &step]));
}

#[test]
fn a_failure_in_the_runs_own_cases_is_shrunk_and_shown_whole() {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::new();
    write_solver(&workdir, "a.py", "guess.endswith('ing')", "print('oops', flush=True)");
    let ran = workdir.run("check --game word --guesses dictionary --time-limit 9s --max-misses 77 a.py").exits(1);
    assert!(ran.stderr.contains("13 edge cases passed") && ran.stderr.contains("shrinking"), "{}", ran.stderr);
    for part in ["< GAME word 1\n", "ing\n", "< RULES dictionary 77\n", "> oops\n", " words to 1 round, "] {
        assert!(ran.stdout.contains(part), "{part}\n{}", ran.stdout);
    }
    let case = failure(&workdir, "--game word --rounds 30 --time-limit 9s --adversary --words sing,ring,a,b,c a.py");
    assert_eq!(size(&case), "1 round, 1 word");
    assert!(repeat(&workdir, &case).ends_with("--adversary --rounds 1 --time-limit 9s a.py"));
}

#[test]
fn a_native_crash_is_shrunk_and_names_its_line() {
    let (workdir, source) = (Workdir::new(), fs::read_to_string(project_file("samples/c/word.c")).unwrap());
    let (before, _) = source.split_once("Word guess = possible[0];").unwrap();
    let mistake = "Word guess = possible[0]; if (!strcmp(guess.letters, \"c\")) *(volatile int *)0 = 1;";
    workdir.write("a.c", edited(&source, ["Word guess = possible[0];", mistake]));
    let case = failure(&workdir, "--game word --words a,b,c,d --secrets a,c a.c");
    assert_eq!(size(&case), "1 round, 1 word");
    assert_eq!(case["explanation"]["crash"]["line"], before.lines().count(), "{case}");
}

#[test]
fn shrinking_keeps_to_one_cause() {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::new();
    // Smaller cases crash too, but on another line.
    write_solver(&workdir, "a.py", "guess == 'c'", "[][0]");
    let source = edited(&workdir.read("a.py"), ["play_round(words)", "words[2]\n            play_round(words)"]);
    workdir.write("a.py", source);
    let case = failure(&workdir, "--game word --words a,b,c,d,e,f --secrets a,c --case 1 a.py");
    assert_eq!((case["name"].as_str().unwrap(), size(&case)), ("1-shrunk", "1 round, 3 words"));
}

#[test]
fn each_part_is_checked_under_its_own_rules_and_with_its_own_file() {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::new();
    let parts = "[[part]]\nname = 'hands'\npoints = 1\ngame = '24'\nmain = 'hands'\nhand = ['4 6']\nfind = 'one'\n\
                 [[part]]\nname = 'words'\npoints = 1\ngame = 'word'\nmain = 'words'\nrounds = 2\ncases = 1\n";
    workdir.write("task/referee.toml", parts);
    workdir.write("mine/hands.py", starter("twenty_four.py"));
    write_solver(&workdir, "mine/words.py", "guess == 'banana'", "guess = 'ba nana'");
    let case = failure(&workdir, "--problem task mine");
    assert_eq!(case["name"], "words/edge-repeated-letters-shrunk");
    let options = "--main words --guesses any --words banana --secrets banana";
    assert_eq!(repeat(&workdir, &case), format!("referee --game word {options} mine"));
    workdir.write("task/referee.toml", format!("[languages.python]\ntime_factor = 5\n{parts}"));
    let case = failure(&workdir, "--problem task mine");
    assert_eq!(repeat(&workdir, &case), format!("referee --problem task/referee.toml {options} --case words/1 mine"));

    workdir.write("mine/words.py", starter("word.py"));
    let run = workdir.run("check --json --problem task mine").exits(0).json();
    assert_eq!(run["cases"].as_array().unwrap().len(), 9 + 13 + 2);
}

#[test]
fn what_cannot_be_shrunk_is_reported_as_in_a_run() {
    let workdir = Workdir::new();
    workdir.script("judge", "read n < $1; echo $n; read answer; [ $answer = $n ] && exit 42; exit 43");
    (1..=3).for_each(|n| drop(workdir.write(&format!("tests/{n}.in"), format!("{n}\n"))));
    workdir.script("one", "read n; echo 1");
    let problem = "--interactor ./judge --convention kattis --tests tests";
    let case = failure(&workdir, &format!("{problem} ./one"));
    assert_eq!((&case["name"], &case["verdict"]), (&"2".into(), &"WA".into()));
    repeat(&workdir, &case);
    workdir.run(&format!("check {problem} head -n1")).exits(0);

    workdir.write("broken.c", "int main( {");
    assert_eq!(failure(&workdir, "--game word broken.c")["verdict"], "CE");
    workdir.run("check --game word ./absent").refuses("absent");
}

#[test]
fn a_failure_that_does_not_repeat_is_still_reported() {
    let workdir = Workdir::new();
    workdir.script(
        "once",
        &format!("mkdir '{}' && exit 1; exec '{}' contestant", workdir.path("ran").display(), crate::common::REFEREE),
    );
    let case = failure(&workdir, "--game word -j1 ./once");
    assert_eq!(case["verdict"], "RTE");
    assert!(case["explanation"]["details"].to_string().contains("played again, it was AC"), "{case}");
}

#[test]
fn an_edge_case_is_reported_however_long_the_programs_arguments_are() {
    let workdir = Workdir::new();
    repeat(&workdir, &failure(&workdir, &format!("--game word false {}", "a".repeat(31_000))));
}
