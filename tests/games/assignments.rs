//! The marks that the assignments of `init` give to solvers of known strength.

use std::fs;

use serde_json::Value;

use crate::common::{Workdir, has_tool, project_file};

/// Each fills in the Python skeleton of a game in the most obvious way: the game, its file, and the function's body.
const OBVIOUS: [(&str, &str, &str); 3] = [
    (
        "word",
        "word",
        "from collections import Counter
    def fits(word, clue):
        common = sum((Counter(word) & Counter(clue.guess)).values())
        placed = sum(a == b for a, b in zip(word, clue.guess))
        return word != clue.guess and (common, placed) == (clue.common, clue.placed)
    return [word for word in words if all(fits(word, clue) for clue in clues)][0]",
    ),
    (
        "boggle",
        "boggle",
        "from collections import Counter
        letters = Counter(''.join(map(''.join, board)))
        cells = [(r, c) for r in range(len(board)) for c in range(len(board[0]))]
        def spells(rest, path):
            near = [(r, c) for r, c in cells if not path or max(abs(r - path[-1][0]), abs(c - path[-1][1])) == 1]
            return not rest or any(
                (r, c) not in path and rest.startswith(board[r][c]) and spells(rest[len(board[r][c]):], path + [(r, c)])
                for r, c in near)
        return [w for w in self.words if len(w) >= self.min_length and not Counter(w) - letters and spells(w, [])]",
    ),
    (
        "24",
        "twenty_four",
        "from fractions import Fraction
    from itertools import permutations
    def search(items):
        if len(items) == 1 and items[0][0] == target:
            yield items[0][1]
        for i, j in permutations(range(len(items)), 2):
            (a, x), (b, y) = items[i], items[j]
            rest = [item for k, item in enumerate(items) if k not in (i, j)]
            for value, sign in [(a + b, '+'), (a - b, '-'), (a * b, '*')] + ([(a / b, '/')] if b else []):
                yield from search(rest + [(value, f'({x}{sign}{y})')])
    return list(search([(Fraction(value), str(value)) for value in values]))",
    ),
];

fn assignment(game: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.run(&format!("init --game {game}")).exits(0);
    workdir
}

fn mark(run: &Value) -> f64 {
    assert_eq!(run["max_score"], 100.0);
    run["score"].as_f64().unwrap()
}

#[test]
fn always_passing_earns_nothing() {
    for game in ["word", "boggle", "24"] {
        let workdir = assignment(game);
        workdir.script("passes", "grep --line-buffered '^ROUND ' | while read line; do echo PASS; done");
        let run = workdir.run("--json ./passes").exits(1).json();
        assert_eq!((&run["verdict"], mark(&run)), (&"PA".into(), 0.0), "{game}");
    }
}

/// Lets the game's C++ starter play, but passes every second round for it.
const EVERY_SECOND_ROUND: &str = r#"
import subprocess, sys
solver = subprocess.Popen(["./starter"], stdin=subprocess.PIPE, bufsize=0)
skips = False
for line in sys.stdin.buffer:
    if line.startswith((b"ROUND ", b"FINISH")):
        skips = line.startswith(b"ROUND ") and int(line.split()[1]) % 2 == 0
        if skips:
            print("PASS", flush=True)
    if not skips:
        solver.stdin.write(line)
solver.stdin.close()
solver.wait()
"#;

#[test]
fn every_second_round_earns_about_half() {
    if !has_tool("python3") || !has_tool("g++") {
        return;
    }
    for (game, file, _) in OBVIOUS {
        let workdir = assignment(game);
        let mut build = workdir.program("g++");
        build.args(["-O1", "-o", "starter"]).arg(project_file(&format!("samples/cpp/{file}.cpp")));
        assert!(build.status().unwrap().success());
        workdir.write("half.py", EVERY_SECOND_ROUND);
        let mark = mark(&workdir.run("--json half.py").exits(1).json());
        println!("{game}: {mark:.1}");
        assert!((35.0..=65.0).contains(&mark), "{game}: {mark}");
    }
}

#[test]
fn the_obvious_python_solver_is_within_the_time_limit() {
    if !has_tool("python3") {
        return;
    }
    // The largest case of each game.
    for ((game, file, body), case) in OBVIOUS.into_iter().zip(["strategy/5", "big/1", "all/1"]) {
        let workdir = assignment(game);
        let skeleton = fs::read_to_string(project_file(&format!("samples/python/skeleton/{file}.py"))).unwrap();
        workdir.write("mine.py", skeleton.replace("return None  # TODO", body).replace("return []  # TODO", body));
        let case = workdir.run(&format!("--json --case {case} mine.py")).exits(0).json()["cases"][0].take();
        println!("{game}: {} of {} ms", case["cpu_ms"], case["limits"]["cpu_ms"]);
    }
}

#[test]
fn by_round_changes_the_points_and_not_the_scores_of_cases() {
    let cards = "game = 24\nhand = ['4 6', '3 8', '1 1']";
    let words = "game = 'word'\nwords = 'host,our,book'\nsecrets = 'host,our'\nfull-score = 50";
    for (keys, moves, score, plain, by_round) in [
        (cards, "GUESS 4*6\\nPASS\\nPASS\\nPASS", 66.67, 66.67, 50.0),
        (cards, "GUESS 4*6\\nPASS\\nPASS\\nGUESS 1+1\\nPASS", 33.33, 33.33, 33.33),
        (words, "GUESS host\\nPASS", 60.0, 100.0, 50.0),
    ] {
        let workdir = Workdir::new();
        workdir.script("solver", &format!("printf '{moves}\\n'"));
        let part = |name, more| format!("[[part]]\nname = '{name}'\npoints = 100\n{keys}\n{more}\n");
        workdir.write("referee.toml", part("plain", "") + &part("rounds", "by-round = true"));
        let run = workdir.run("--json ./solver").exits(1).json();
        let scores = |list: &str| [0, 1].map(|at| (run[list][at]["score"].as_f64().unwrap() * 100.0).round() / 100.0);
        assert_eq!((scores("cases"), scores("groups")), ([score, score], [plain, by_round]), "{moves}");
    }
}

#[test]
fn options_that_deal_other_cases_have_other_settings() {
    let workdir = Workdir::new();
    fs::copy(project_file("src/games/dictionary/lists/common.txt"), workdir.path("common.txt")).unwrap();
    workdir.write("a.txt", "abcdef\n".repeat(16));
    workdir.write("b.txt", "abcdeg\n".repeat(16));
    let shared = ["", "--seed 2", "--rounds 2", "--max-misses 3"];
    let word = ["--dict common.txt", "--words a,b", "--words b,a", "--secrets host", "--secrets host,host"];
    let word = [&word[..], &["--adversary", "--adversary --rounds 2", "--rounds all", "--guesses consistent"]].concat();
    let boggle = ["--dice new", "--dice a.txt", "--dice b.txt", "--board ab/cd", "--board abcd/", "--words late"];
    let boggle = [&boggle[..], &["--rules hasbro", "--min-length 5"]].concat();
    let cards = vec!["--cards 4", "--cards 3", "--hand '4 6'", "--hand '6 4'", "--target 10", "--find one"];
    for (game, own) in [("word", word), ("boggle", boggle), ("24", cards)] {
        let mut seen = Vec::new();
        for options in shared.into_iter().chain(own) {
            let settings =
                workdir.run(&format!("--json --game {game} --case 1 {options} false")).json()["settings"].take();
            assert!(settings.is_object() && !seen.contains(&settings), "{game} {options}: {settings}");
            seen.push(settings);
        }
    }
}
