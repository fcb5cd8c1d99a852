//! `grade --contest` and `init --contest`.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use serde_json::{Value, json};

use crate::common::Workdir;
use crate::common::course::SOLVER;

const GRADE: &str = "grade --no-sandbox --json class";

/// A contest of two cases, each of which scores what the solver answers. The solver reads a number from the seed.
fn contest() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("game/referee.toml", "interactor = 'judge'\nconvention = 'kattis'\ncases = 2\ntime-limit = '20s'\n");
    workdir.script("game/judge", "cat $1; read score; [ $score = no ] && exit 43; echo $score > $3/score.txt; exit 42");
    workdir
}

/// An entrant that counts up to `work` before it answers.
fn enter(workdir: &Workdir, name: &str, answer: &str, work: u32) {
    let body = format!("# {name}\nread n; i=0; while [ $i -lt {work} ]; do i=$((i + 1)); done; echo {answer}");
    workdir.script(&format!("class/{name}"), &body);
}

fn grade(workdir: &Workdir, options: &str) -> Value {
    // The judge may read what lies in the working folder, so the results go beside it.
    workdir.run(&format!("{GRADE} --problem game --out ../{options}")).exits(0).json()
}

fn standings(class: &Value) -> Value {
    class["submissions"].as_array().unwrap().iter().map(|it| json!([it["rank"], it["name"], it["score"]])).collect()
}

#[test]
fn shares_of_the_best_and_then_time_give_the_places_in_every_report() {
    let workdir = contest();
    for (name, answer, work) in [("a", "127", 20_000), ("b", "127", 0), ("c", "254", 0), ("d", "no", 0), ("e", "no", 0)]
    {
        enter(&workdir, name, answer, work);
    }
    let expected = json!([[1, "c", 100.0], [2, "b", 50.0], [3, "a", 50.0], [4, "d", 0.0], [4, "e", 0.0]]);
    let class = grade(&workdir, "all --contest --seed 1");
    assert_eq!(standings(&class), expected);
    assert!(class["submissions"][2]["cpu_ms"].as_f64() > class["submissions"][1]["cpu_ms"].as_f64());
    workdir.write("../saved.json", class.to_string());
    (1..=3).for_each(|shard| drop(grade(&workdir, &format!("s{shard} --contest --seed 1 --shard {shard}/3"))));
    for stored in ["../all", "../saved.json", "../s1 ../s2 ../s3"] {
        assert_eq!(standings(&workdir.run(&format!("report --format json {stored}")).exits(0).json()), expected);
    }
    let text = workdir.run("report ../all").exits(0).stdout;
    assert!(text.lines().next().unwrap().split_whitespace().eq(["rank", "name", "score", "time"]), "{text}");
    for format in ["text", "csv"] {
        for stored in ["../all", "../s1 ../s2 ../s3"] {
            workdir.run(&format!("report --format {format} --out ../standings.{format} {stored}")).exits(0);
        }
    }
    let page = workdir.run("report --format html ../all").exits(0).stdout;
    assert!(page.contains(">Standings</h1>") && page.contains("<button>time</button>"));

    let lowest = standings(&grade(&workdir, "low --contest --minimize"));
    assert_eq!(json!([lowest[0], lowest[2], lowest[3]]), json!([[1, "b", 100.0], [3, "c", 50.0], [4, "d", 0.0]]));
}

#[test]
fn close_times_are_measured_once_and_then_read_from_the_folder() {
    let workdir = contest();
    ["a", "b"].iter().for_each(|name| enter(&workdir, name, "5", 0));
    let first = grade(&workdir, "out --contest");
    assert_eq!(standings(&first), json!([[1, "a", 100.0], [1, "b", 100.0]]));
    assert!(first["submissions"][0]["timings"]["laps"].as_array().unwrap().len() >= 6);
    assert_eq!(grade(&workdir, "out --contest"), first);
    assert_eq!(workdir.run("report --format json ../out").exits(0).json(), first);
    let session = |class: &Value| class["submissions"][1]["timings"]["session"].clone();
    assert_ne!(session(&grade(&workdir, "out --contest --regrade a")), session(&first));

    // These laps are a sample of the stored form, and they decide the places.
    for (name, laps) in [("a", [50.0, 51.0, 50.0]), ("b", [40.0, 41.0, 40.0])] {
        let path = format!("../out/submissions/{name}/contest.timings");
        let mut stored: Value = serde_json::from_str(&workdir.read(&path)).unwrap();
        stored["timings"] = json!({"session": "0123456789abcdef", "laps": laps});
        workdir.write(&path, stored.to_string());
    }
    assert_eq!(standings(&grade(&workdir, "out --contest")), json!([[1, "b", 100.0], [2, "a", 100.0]]));
}

#[test]
fn later_uploads_play_the_same_cases_and_are_held_once_those_were_shown() {
    let workdir = contest();
    let (answer, scores) = ("$(echo $n | cksum | cut -d' ' -f1)", |class: &Value, place: usize| {
        Value::from_iter(class["submissions"][place]["cases"].as_array().unwrap().iter().map(|it| it["score"].clone()))
    });
    enter(&workdir, "a", answer, 0);
    grade(&workdir, "out");
    enter(&workdir, "b", answer, 0);
    let marks = grade(&workdir, "out");
    assert_ne!(scores(&marks, 0), scores(&marks, 1));
    enter(&workdir, "c", answer, 0);
    let class = grade(&workdir, "out --contest");
    assert_eq!([scores(&class, 1), scores(&class, 2)], [scores(&class, 0), scores(&class, 0)]);

    workdir.run("report --submission a ../out").exits(0);
    enter(&workdir, "d", "99999999999", 0);
    let places = standings(&grade(&workdir, "out --contest"));
    assert_eq!(json!([places[0][2], places[3]]), json!([100.0, [null, "d", null]]));
}

#[test]
fn parts_are_not_capped_and_an_entrant_may_leave_a_game_out() {
    let workdir = Workdir::new();
    let part = |game: &str, rest: &str| format!("[[part]]\nname = '{game}'\ngame = '{game}'\npoints = 50\n{rest}\n");
    let parts = part("word", "cases = 2\nfull-score = 10") + &part("24", "hand = '3 3 8 8'");
    workdir.write("referee.toml", format!("contest = true\nseed = 1\ntime-limit = '20s'\n{parts}"));
    workdir.script("class/both", &format!("exec {} contestant", crate::common::REFEREE));
    workdir.write("class/words/word.c", format!("{SOLVER}\nint my_own_work;\n"));
    let class = workdir.run(&format!("{GRADE} --out out")).exits(0).json();
    let [both, words] = [0, 1].map(|place| &class["submissions"][place]);
    assert_eq!(json!([both["name"], words["rank"], words["groups"][1]["score"]]), json!(["both", 2, 0.0]), "{words}");
    let share = |case: usize| {
        let [own, other] = [words, both].map(|entrant| entrant["cases"][case]["score"].as_f64().unwrap());
        own / own.max(other)
    };
    assert!((words["score"].as_f64().unwrap() - 25.0 * (share(0) + share(1))).abs() < 1e-9);
    assert!(words["score"].as_f64() < Some(50.0));

    workdir.write("referee.toml", part("word", "contest = true"));
    workdir.run("--reference").refuses("line 5: `contest` cannot stand inside a part");
}

#[test]
fn init_writes_a_contest_that_loads_and_replaces_nothing() {
    let workdir = Workdir::new();
    workdir.write("contest-dice.txt", "mine");
    workdir.run("init --contest").refuses("contest-dice.txt exists already");
    assert!(!workdir.path("referee.toml").exists());
    for (game, parts) in
        [("", json!(["word", "boggle", "boggle-sprint", "24-fives", "24-sixes"])), ("--game word", json!(["word"]))]
    {
        let workdir = Workdir::new();
        workdir.run(&format!("init --contest {game}")).exits(0);
        let run = workdir.run("--json --cases 1 --rounds 1 false").exits(1).json();
        assert_eq!(Value::from_iter(run["groups"].as_array().unwrap().iter().map(|it| it["name"].clone())), parts);
        assert_eq!(run["scoring"]["contest"], true);
        if !game.is_empty() {
            workdir.run("export --format handout ../handout").exits(0);
            assert!(workdir.read("../handout/README.md").contains("| word | 100 | the best in every case |"));
        }
        workdir.run("export --format gradescope ../grader").refuses("each would be the best");
    }
}

#[test]
#[ignore = "takes minutes; REFEREE_CONTEST_TRIALS sets the number of trials"]
fn under_load_copies_share_a_place_and_a_quarter_slower_is_never_first() {
    let trials: u32 = std::env::var("REFEREE_CONTEST_TRIALS").map_or(100, |trials| trials.parse().unwrap());
    let workdir = contest();
    for (name, work) in [("copy1", 8000), ("copy2", 8000), ("slower", 10_000)] {
        enter(&workdir, name, "5", work);
    }
    let is_over = AtomicBool::new(false);
    let ranks = |trial: u32| {
        let class = grade(&workdir, &format!("out{trial} --contest"));
        let entrants = class["submissions"].as_array().unwrap();
        let named = |name| entrants.iter().find(|it| it["name"] == name).unwrap();
        let entrants = ["copy1", "copy2", "slower"].map(named);
        let laps = entrants[0]["timings"]["laps"].as_array().map_or(0, Vec::len);
        println!(
            "trial {trial}, {laps} laps: {}",
            Value::from_iter(entrants.map(|it| json!([it["rank"], it["cpu_ms"]])))
        );
        entrants.map(|entrant| entrant["rank"].as_u64().unwrap())
    };
    // A trial plays one case at a time, so alone it would spend most of its time waiting for a core. Several trials run
    // at once, which adds to the load of one busy thread for each core.
    let (cores, next_trial) = (std::thread::available_parallelism().unwrap().get(), AtomicU32::new(0));
    let run_trials = || {
        let numbers = std::iter::repeat_with(|| next_trial.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(numbers.take_while(|&trial| trial < trials).map(&ranks))
    };
    let all = std::thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let runners = Vec::from_iter((0..(3 * cores).min(12)).map(|_| scope.spawn(run_trials)));
        let results = Vec::from_iter(runners.into_iter().map(|runner| runner.join()));
        is_over.store(true, Ordering::Relaxed);
        Vec::from_iter(results.into_iter().flat_map(Result::unwrap))
    });
    let shared = all.iter().filter(|[one, other, _]| one == other).count();
    let slower_first = all.iter().filter(|[_, _, slower]| *slower == 1).count();
    println!("of {trials} trials, the copies shared a place in {shared}, and the slower was first in {slower_first}");
    assert!(100 * shared >= 95 * all.len() && slower_first == 0);
}

const PASSER: &str = "while read word rest; do case $word in ROUND) echo PASS;; esac; done";

#[test]
fn a_case_in_which_nothing_was_found_earns_nothing_and_its_command_runs() {
    // Seed 5 deals a hand without a solution, for which the plain score rewards passing.
    for problem in ["game = '24'\ncases = 1\nseed = 5", "game = 'word'\ncases = 1", ""] {
        let workdir = Workdir::new();
        let mut options = "";
        if problem.is_empty() {
            workdir.run("init --contest").exits(0);
            options = "--cases 1 --rounds 1";
        } else {
            workdir.write("referee.toml", format!("contest = true\n{problem}"));
        }
        workdir.script("class/passer", PASSER);
        let class = workdir.run(&format!("{GRADE} {options} --out out")).exits(0).json();
        let passer = &class["submissions"][0];
        assert_eq!([&passer["score"], &passer["cases"][0]["verdict"]], [&json!(0.0), &json!("PA")], "{problem}");
        assert!(problem.is_empty() || passer["cases"][0]["score"].as_f64() > Some(0.0));

        let again = passer["cases"][0]["explanation"]["again_anywhere"].as_str().unwrap();
        let again = again.replacen("referee", crate::common::REFEREE, 1);
        let laptop = Workdir::new();
        laptop.script("passer", PASSER);
        if !problem.is_empty() {
            let ran = crate::common::Ran::from(laptop.program("sh").args(["-c", &again]).output().unwrap());
            assert!(ran.stdout.contains("PA"), "{again}: {}", ran.stderr);
        }
    }
}

#[test]
fn a_file_that_is_named_after_one_game_does_not_play_another() {
    let workdir = Workdir::new();
    let part = |game: &str| format!("[[part]]\nname = '{game}'\ngame = '{game}'\npoints = 50\n");
    workdir.write("referee.toml", format!("contest = true\ncases = 1\nrounds = 1\n{}{}", part("word"), part("24")));
    let passer = "#include <stdio.h>\n#include <string.h>\nint main(void) { char line[999];\n\
        while (fgets(line, 999, stdin)) if (!strncmp(line, \"ROUND\", 5)) { puts(\"PASS\"); fflush(stdout); } }";
    for name in ["only/word.c", "mixed/24.c", "single/team2024.c"] {
        workdir.write(&format!("class/{name}"), passer);
    }
    workdir.write("class/only/notes.txt", "I had no time for 24.");
    workdir.write("class/mixed/word.tcl", "puts PASS");
    let class = workdir.run(&format!("{GRADE} --out out")).json();
    let named = |name: &str| class["submissions"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    let is_played = |name, case: usize| !named(name)["cases"][case]["rounds"].as_array().unwrap().is_empty();
    let [only, mixed] = ["only", "mixed"].map(named);
    assert!(is_played("single", 0) && is_played("single", 1) && is_played("only", 0) && !is_played("only", 1));
    assert!(only["review"].is_null() && only["groups"][1]["score"] == 0.0, "{only}");
    assert!(only["cases"][1]["message"].as_str().unwrap().contains("no program was handed in for the game 24"));
    let reason = mixed["review"].as_str().unwrap();
    assert!(mixed["rank"].is_null() && reason.contains("word.tcl") && reason.contains("--languages"), "{mixed}");
}

#[test]
fn entrants_who_played_different_cases_legally_share_a_place_and_are_not_timed() {
    let workdir = Workdir::new();
    let part = |name: &str, hand: &str| format!("[[part]]\nname = '{name}'\npoints = 50\nhand = ['{hand}']\n");
    let parts = part("one", "4 6") + &part("other", "3 8");
    workdir.write("referee.toml", format!("contest = true\ngame = '24'\nfind = 'one'\ntime-limit = 9\n{parts}"));
    for (name, card, guess) in [("cy", 4, "4*6"), ("di", 3, "3*8")] {
        let answer = format!("'HAND 2 {card}'*) echo 'GUESS {guess}';; HAND*) exit 1;;");
        workdir.script(&format!("class/{name}"), &format!("while read line; do case $line in {answer} esac; done"));
    }
    let class = workdir.run("grade --json --no-sandbox --out out class").exits(0).json();
    assert_eq!(standings(&class), json!([[1, "cy", 50.0], [1, "di", 50.0]]));
    assert!(class["submissions"][0]["timings"].is_null(), "{class}");
}

#[test]
fn the_cases_on_the_page_do_not_repeat_a_reason_for_review() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = '24'\ncases = 1\nrounds = 1\ncontest = true\n");
    workdir.script("class/ada", "echo PASS; cat >/dev/null");
    workdir.write("class/di/private.ipynb", "{}");
    workdir.run("grade --no-sandbox --out results class").exits(0);
    for decision in ["", "[di]\naccept = true"] {
        workdir.write("results/decisions.toml", decision);
        assert!(workdir.report("--submission di results").contains("private.ipynb"));
        assert!(!workdir.report("--format html results").contains("private.ipynb"), "{decision}");
    }
}
