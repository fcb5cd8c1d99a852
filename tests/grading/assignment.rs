//! `referee.toml`: parts and their marks, defaults and overrides, mistakes, and what `init` writes.

use std::fs;

use crate::common::{Workdir, project_file};
use serde_json::{Value, json};

/// `solver` scores 50 in the first part, 100 in the second, and 250 in the third.
const ASSIGNMENT: &str = r#"game = 24
find = "one"

[[part]]
name = "half"
points = 30
hand = ["4 6", "3 8"]

[[part]]
name = "whole"
points = 50
cases = 2
hand = "4 6"
all-or-nothing = true

[[part]]
name = "words"
points = 20
game = "word"
words = ["host", "hour", "our", "book", "double", "copy"]
secrets = "double,our"
full-score = 500
"#;
const SOLVER: &str = r#"read -r _ game _
[ "$game" = word ] && exec printf 'GUESS double\nGUESS our\n'
echo 'GUESS 4*6'"#;

fn assignment() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("referee.toml", ASSIGNMENT);
    workdir.script("solver", SOLVER);
    workdir
}

fn case_names(run: &Value) -> Vec<&str> {
    run["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap()).collect()
}

fn points(run: &Value) -> Vec<f64> {
    run["groups"].as_array().unwrap().iter().map(|group| group["score"].as_f64().unwrap()).collect()
}

#[test]
fn each_part_earns_its_share_and_the_score_is_their_sum() {
    let run = assignment().run("--json ./solver").exits(1).json();
    let groups = json!([
        {"name": "half", "verdict": "PA", "score": 15.0, "max_score": 30.0},
        {"name": "whole", "verdict": "AC", "score": 50.0, "max_score": 50.0},
        {"name": "words", "verdict": "AC", "score": 10.0, "max_score": 20.0},
    ]);
    assert_eq!(run["groups"], groups);
    assert_eq!(json!([run["format"], run["game"], run["score"], run["max_score"]]), json!([3, "mixed", 75.0, 100.0]));
    assert_eq!(case_names(&run), ["half/1", "whole/1", "whole/2", "words/1"]);
}

#[test]
fn a_part_is_capped_at_its_points_and_may_be_all_or_nothing() {
    let workdir = assignment();
    let changed = ASSIGNMENT.replace("full-score = 500", "").replace("find = ", "all-or-nothing = true\nfind = ");
    workdir.write("referee.toml", changed);
    assert_eq!(points(&workdir.run("--json ./solver").json()), [0.0, 50.0, 20.0]);
}

#[test]
fn cases_that_fail_fast_leaves_out_earn_nothing() {
    let run = assignment().run("--json --fail-fast ./solver").exits(1).json();
    assert_eq!((points(&run), &run["unplayed"], &run["max_score"]), (vec![15.0, 0.0, 0.0], &json!(3), &json!(100.0)));
}

#[test]
fn case_may_be_repeated_and_may_name_a_part() {
    let workdir = assignment();
    let run = workdir.run("--json --case words/1 --case whole --case whole/2 ./solver").exits(0).json();
    assert_eq!((case_names(&run), &run["max_score"]), (vec!["whole/1", "whole/2", "words/1"], &json!(70.0)));
    let run = workdir.run("--json --game 24 --case 10 --case 2 --case 9 ./solver").json();
    assert_eq!((case_names(&run), &run["format"]), (vec!["2", "9", "10"], &json!(3)));
    workdir.run("--case whol ./solver").refuses("the parts are half, whole, words");
    workdir.run("--case whole/3 ./solver").refuses("no case \"whole/3\"");
}

#[test]
fn a_run_gets_the_mark_that_grade_gives() {
    let workdir = assignment();
    workdir.script("class/ada", SOLVER);
    let class = workdir.run("grade --json --no-sandbox --out out class").exits(0).json();
    assert_eq!(class["submissions"][0]["groups"], workdir.run("--json ./solver").json()["groups"]);
    assert_eq!(workdir.run("report --format json out").exits(0).json(), class);
}

#[test]
fn every_report_shows_the_parts_and_the_marks() {
    let workdir = assignment();
    workdir.write("run.json", workdir.run("--json ./solver").stdout);
    workdir.script("class/ada", SOLVER);
    workdir.run("grade --no-sandbox --out out class").exits(0);
    for (path, format, shown) in [
        ("run.json", "text", "half   PA        15.00  30"),
        ("run.json", "text", "score 75.00 of 100"),
        ("run.json", "csv", ",half,15,30,75\n"),
        ("run.json", "junit", r#"name="part half" value="15.00 of 30""#),
        ("run.json", "gradescope", r#"{"name":"half","name_format":"text","score":15.0,"max_score":30.0"#),
        ("run.json", "html", r#"15 <span class="quiet">of 30"#),
        ("out", "text", "score  half/30  whole/50  words/20"),
        ("out", "csv", "\n1,ada,PA,75,15,50,10,"),
    ] {
        let report = workdir.run(&format!("report --format {format} {path}")).exits(0).stdout;
        assert!(report.contains(shown), "{format} lacks {shown}: {report}");
    }
}

#[test]
fn runs_of_different_parts_are_joined() {
    let workdir = assignment();
    workdir.write("a.json", workdir.run("--json --case words --case half ./solver").stdout);
    workdir.write("b.json", workdir.run("--json --case whole ./solver").stdout);
    let joined = &workdir.run("report --format json a.json b.json").exits(0).json()["submissions"][0];
    assert_eq!((points(joined), case_names(joined)[1]), (vec![15.0, 50.0, 10.0], "whole/1"));
    workdir.write("referee.toml", ASSIGNMENT.replace("points = 50", "points = 60"));
    workdir.write("b.json", workdir.run("--json --case whole ./solver").stdout);
    workdir.run("report a.json b.json").refuses("the points or the scoring of whole differ");
}

#[test]
fn new_points_need_no_new_play() {
    let workdir = assignment();
    workdir.script("class/ada", SOLVER);
    workdir.run("grade --no-sandbox --out out class").exits(0);
    workdir.write("referee.toml", ASSIGNMENT.replace("points = 30", "points = 10"));
    let ran = workdir.run("grade --json --no-sandbox --out out class").exits(0);
    assert!(ran.stderr.contains("0 cases played"), "{}", ran.stderr);
    assert_eq!(ran.json()["submissions"][0]["score"], 65.0);
    workdir.write("referee.toml", ASSIGNMENT.replace("3 8", "2 12"));
    workdir.run("grade --no-sandbox --out out class").refuses("in part half, --hand was");
}

#[test]
fn paths_start_from_the_file_and_the_command_line_overrides_it() {
    let workdir = Workdir::new();
    workdir.write("course/lists/six.txt", "host\nhour\nour\nbook\ndouble\ncopy\n");
    workdir.write("course/referee.toml", "game = 'word'\ndict = 'lists/six.txt'\nrounds = 3\ntime-limit = 2\n");
    let case = |options: &str| workdir.run(&format!("--json {options} true")).json()["cases"][0].take();
    for problem in ["course", "course/referee.toml"] {
        let case = case(&format!("--problem {problem}"));
        assert_eq!(json!([case["name"], case["words"], case["limits"]["cpu_ms"]]), json!(["1", 6, 2000]));
    }
    let case = case("--problem course --words Our,host --secrets our --time-limit 3");
    assert_eq!(json!([case["verdict"], case["words"], case["limits"]["cpu_ms"]]), json!(["PA", 2, 3000]));
    workdir.run("--problem course --hand '4 6' true").refuses("--hand is an option of --game 24");
    workdir.run("--problem course/lists true").refuses("holds no referee.toml");
    workdir.run("true").refuses("there is no referee.toml here");
    workdir.run("--game word --words our,10th true").refuses("--words: \"10th\" is not a word");
}

#[test]
fn like_parts_deal_other_cases_and_the_command_in_a_failure_deals_the_same() {
    let workdir = Workdir::new();
    let part = |name: &str, more: &str| format!("[[part]]\nname = '{name}'\npoints = 1\n{more}\n");
    workdir.write(
        "referee.toml",
        "game = 24\ncards = 4\n".to_owned() + &part("a", "") + &part("b b", "") + &part("c", "seed = 9"),
    );
    workdir.script("class/quitter", "yes PASS | head -n 20");
    for command in ["--json --rounds 20 class/quitter", "grade --json --no-sandbox --out out class"] {
        let result = workdir.run(command).json();
        let cases = result["submissions"][0]["cases"].as_array().or(result["cases"].as_array()).unwrap();
        assert_ne!(cases[0]["rounds"], cases[1]["rounds"]);
        for case in cases {
            let again = case["explanation"]["again"].as_str().unwrap().replacen("referee", "--json", 1);
            assert_eq!(workdir.run(&again).json()["cases"][0]["rounds"], case["rounds"], "{again}");
        }
    }
}

#[test]
fn a_part_may_name_its_own_main_file_and_the_file_may_change_a_language() {
    let workdir = Workdir::new();
    let languages = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {main}'\ntime_factor = 2\n";
    let parts =
        ASSIGNMENT.replace("game = 24", "game = 24\nmain = 'cards'").replace("secrets", "main = 'word.sh'\nsecrets");
    workdir.write("referee.toml", parts + languages);
    workdir.write("mine/cards.sh", "echo 'GUESS 4*6'");
    workdir.write("mine/word.sh", r"printf 'GUESS double\nGUESS our\n'");
    let run = workdir.run("--json mine").json();
    assert_eq!((points(&run), &run["cases"][0]["limits"]["cpu_ms"]), (vec![15.0, 50.0, 10.0], &json!(10_000)));
    workdir.write("faster.toml", "[shell]\ntime_factor = 1\n");
    assert_eq!(workdir.run("--json --languages faster.toml mine").json()["cases"][0]["limits"]["cpu_ms"], 5000);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let workdir = assignment();
    for (right, wrong, cause) in [
        ("find =", "fnid =", "line 2: unknown key `fnid`; did you mean `find`?"),
        ("full-score", "full_score", "line 22: unknown key `full_score`; did you mean `full-score`?"),
        ("[[part]]", "[[parts]]", "line 4: unknown key `parts`; did you mean `part`?"),
        (
            "= 500",
            "= 500\n[languages.c]\ntime-factor = 2",
            "line 24: unknown key `time-factor`; did you mean `time_factor`?",
        ),
        ("\"one\"", "one", "line 2: "),
        ("\"one\"", "\"two\"", "line 2: invalid value 'two' for `find`: expected all or one"),
        ("game = 24", "game = 'chess'", "line 1: invalid value 'chess' for `game`: expected word, boggle or 24"),
        ("game = 24", "", "line 5: this part has no `game`"),
        ("points = 30", "", "line 5: this part has no `points`"),
        ("points = 30", "points = -1", "line 6: invalid value '-1' for `points`"),
        ("points = 30", "points = nan", "line 6: invalid value 'nan' for `points`"),
        ("name = \"half\"", "", "line 4: this part has no `name`"),
        ("\"half\"", "\"../up\"", "line 5: invalid value '../up' for `name`"),
        ("\"half\"", "\"Whole\"", "line 10: there is a part named \"whole\" already"),
        ("\"3 8\"", "\"3 x\"", "line 7: invalid value '3 x' for `hand`"),
        ("[\"4 6\", \"3 8\"]", "[]", "line 7: `hand` takes a text, or a list"),
        ("cases = 2", "cases = [2]", "line 12: `cases` takes one text or number, not [2]"),
        ("cases = 2", "rounds = 2", "line 13: `hand` sets the rounds"),
        ("cases = 2", "dice = 'new'", "line 12: `dice` is an option of --game boggle"),
        ("find = \"one\"", "dice = 'new'", "line 2: `dice` is an option of --game boggle"),
        ("= true", "= 'yes'", "line 14: invalid value 'yes' for `all-or-nothing`"),
        ("= 500", "= 0", "line 22: invalid value '0' for `full-score`"),
        ("double,our", "double,ours", "line 21: --secrets: \"ours\" is not in"),
        ("words = [", "dict = 'absent' # ", "line 20: cannot read absent"),
        (ASSIGNMENT, "game = 24\npoints = 5", "line 2: `points` is a key of a [[part]]"),
        (ASSIGNMENT, "game = 24\n[part]\nname = 'a'", "line 2: start each part with [[part]]"),
    ] {
        workdir.write("referee.toml", ASSIGNMENT.replace(right, wrong));
        workdir.run("./solver").refuses(&format!("error: referee.toml: {cause}"));
    }
}

#[test]
fn init_writes_an_assignment_on_which_the_reference_gets_full_marks() {
    for (game, part) in [("word", "basics/1"), ("boggle", "qu/1"), ("24", "all/1")] {
        let workdir = Workdir::new();
        workdir.run(&format!("init --game {game}")).exits(0);
        let run = workdir.run(&format!("--json --case {part} --reference")).exits(0).json();
        assert_eq!((&run["game"], &run["score"]), (&json!(game), &run["max_score"]));
        assert_eq!(workdir.run("--json true").json()["max_score"], 100.0);
        workdir.run("init --game 24").refuses("referee.toml exists already");
    }
}

/// `class/first.c` is the textbook solver. `class/last.c` has other luck: it reads the dictionary from the end.
fn equally_strong_class() -> Workdir {
    let workdir = Workdir::new();
    let textbook = fs::read_to_string(project_file("samples/c/word.c")).unwrap();
    workdir.write("class/first.c", format!("{textbook}int is_not_the_starter;"));
    workdir.write("class/last.c", textbook.replace("words[i].letters", "words[count - 1 - i].letters"));
    workdir
}

#[test]
fn the_word_assignment_holds_a_solver_within_three_points_over_thirty_seeds() {
    let workdir = equally_strong_class();
    workdir.run("init --game word").exits(0);
    let mark =
        |seed| workdir.run(&format!("--json --seed {seed} class/last.c")).exits(0).json()["score"].as_f64().unwrap();
    let mut marks: Vec<f64> = (1..=30).map(mark).collect();
    marks.sort_by(f64::total_cmp);
    let (least, mean, most) = (marks[0], marks.iter().sum::<f64>() / 30.0, marks[29]);
    println!("from {least:.2} to {most:.2}, mean {mean:.2}");
    assert!(least < most && most < 100.0, "the cap must not be what holds it: {marks:?}");
    assert!(mean - least < 3.0 && most - mean < 3.0, "{marks:?}");
}

#[test]
fn grade_says_when_the_cases_are_too_few_to_separate_the_class() {
    let workdir = equally_strong_class();
    let words = "--game word --words host,hour,our,book,double,copy,most,post,ours,tour";
    for (options, warning) in [
        ("--game word".to_owned(), "luck moves a mark by about"),
        (words.to_owned(), "one case cannot tell luck from skill"),
        (format!("{words} --cases 30 --rounds 200"), ""),
        (format!("{words} --secrets host,tour,most"), ""),
    ] {
        let ran = workdir.run(&format!("grade {options} --seed 2 --no-sandbox --regrade all --out out class")).exits(0);
        let said = ran.stderr.contains("too few to separate");
        assert!(ran.stderr.contains(warning) && said != warning.is_empty(), "{options}: {ran:?}");
    }
}

#[test]
fn luck_in_a_part_that_all_have_in_full_is_not_warned_of() {
    let workdir = equally_strong_class();
    let given = "[[part]]\nname = 'given'\npoints = 10\nfull-score = 200\nwords = 'host,hour,our'\nsecrets = 'host'\n";
    for (full_score, is_warned_of) in [(20, false), (200, true)] {
        let dealt = format!("[[part]]\nname = 'dealt'\npoints = 90\nfull-score = {full_score}\n");
        workdir.write("referee.toml", format!("game = 'word'\nseed = 2\n{given}{dealt}"));
        let ran = workdir.run("grade --no-sandbox --out out class").exits(0);
        assert_eq!(ran.stderr.contains("too few to separate"), is_warned_of, "{ran:?}");
    }
}

#[test]
fn a_handout_states_time_factors_and_names_a_new_skeleton_after_main() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = '24'\nmain = 'solver'\n[languages.python]\ntime_factor = 6");
    workdir.run("export --format handout handout").exits(0);
    assert!(workdir.read("handout/README.md").contains("multiplied by 6 for python"));
    workdir.run("new --game 24 --lang python handout/mine").exits(0);
    assert_eq!(workdir.read("handout/mine/solver.py"), workdir.read("handout/skeletons/twenty_four/python/solver.py"));
}
