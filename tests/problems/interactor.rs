//! Someone else's interactive problem: the conventions, and which side is to blame.

use crate::common::{Ran, Workdir, has_tool};
use serde_json::Value;

/// Says the number in the test and wants its double, in the Kattis convention.
const DOUBLER: &str = r#"
read number < "$1"; echo "$number"
read answer || { echo "no answer" > "$3judgemessage.txt"; exit 43; }
[ "$answer" = $((2 * number)) ] && exit 42
echo "expected $((2 * number)), got $answer" > "$3judgemessage.txt"; exit 43"#;
const SOLVER: &str = "read number; echo $((2 * number))";
/// Lets a testlib judge pass its trial on nonsense.
const WANTS_HELLO: &str = r#"read word; [ "$word" = hello ] || exit 1"#;
/// Enough cases at once to show a race.
const REPEATS: usize = 16;

struct Problem(Workdir);

impl Problem {
    /// Test `01` holds 1, and so on.
    fn new(tests: usize, interactor: &str, solver: &str) -> Self {
        let workdir = Workdir::new();
        (1..=tests).for_each(|test| _ = workdir.write(&format!("tests/{test:02}.in"), format!("{test}\n")));
        workdir.script("judge", interactor);
        workdir.script("solver", solver);
        Self(workdir)
    }

    fn run(&self, convention: &str, options: &str) -> Ran {
        self.0.run(&format!("--interactor ./judge --convention {convention} --tests tests --json {options} ./solver"))
    }

    fn case(&self, convention: &str, options: &str) -> Value {
        self.run(convention, options).json()["cases"][0].take()
    }
}

fn column(run: &Value, key: &str) -> Vec<Value> {
    run["cases"].as_array().unwrap().iter().map(|case| case[key].clone()).collect()
}

#[track_caller]
fn assert_case(case: &Value, verdict: &str, message: &str) {
    assert!(case["verdict"] == verdict && case["message"].as_str().unwrap().contains(message), "{case:#}");
}

/// Plays many cases at once, which must all end alike.
#[track_caller]
fn assert_always(interactor: &str, solver: &str, options: &str, verdict: &str, message: &str) {
    let ran = Problem::new(REPEATS, interactor, solver).run("kattis", &format!("-j 4 {options}"));
    let run = ran.json();
    assert_eq!(column(&run, "verdict").len(), REPEATS);
    run["cases"].as_array().unwrap().iter().for_each(|case| assert_case(case, verdict, message));
    ran.exits(match verdict {
        "AC" => 0,
        "JE" => 3,
        _ => 1,
    });
}

#[test]
fn a_right_answer_is_accepted_whoever_leaves_first() {
    assert_always(DOUBLER, SOLVER, "", "AC", "");
    assert_always(DOUBLER, &format!("{SOLVER}; cat"), "", "AC", "");
    assert_always("read answer; echo thanks; cat > /dev/null; exit 42", "echo 1", "", "AC", "");
}

#[test]
fn a_crash_is_rte_although_the_interactor_would_reject_the_end_of_its_input() {
    assert_always(DOUBLER, "read number; kill -SEGV $$", "", "RTE", "SIGSEGV");
    assert_always(DOUBLER, "exit 5", "", "RTE", "status 5");
    assert_always(DOUBLER, "exec >&-; sleep 0.03; exit 5", "", "RTE", "status 5");
    assert_always(DOUBLER, "printf 9; exit 5", "", "RTE", "status 5");
}

#[test]
fn a_crash_after_the_right_answer_is_rte() {
    assert_always(DOUBLER, &format!("{SOLVER}; cat; exit 5"), "", "RTE", "status 5");
    assert_always(DOUBLER, &format!("{SOLVER}; exit 5"), "", "RTE", "status 5");
}

#[test]
fn a_wrong_answer_is_wa_whatever_the_solver_does_next() {
    for next in ["exit 0", "kill -SEGV $$", "read a; read b || exit 5", "yes", "while :; do :; done"] {
        assert_always(DOUBLER, &format!("echo 0; {next}"), "", "WA", "got 0");
    }
}

#[test]
fn a_slow_rejection_still_comes_before_the_crash_that_followed_the_answer() {
    assert_always("read answer; sleep 0.05; exit 43", "echo 0; exit 5", "", "WA", "rejected without a message");
}

#[test]
fn leaving_early_in_good_order_is_for_the_interactor_to_judge() {
    assert_always(DOUBLER, "exit 0", "", "WA", "no answer");
    assert_always(DOUBLER, "exec >&-; read a; read b; exit 0", "", "WA", "no answer");
}

#[test]
#[cfg(target_os = "linux")]
fn both_sides_waiting_is_ile_at_once() {
    assert_always(DOUBLER, "read a; read b", "--wall-limit 1h", "ILE", "deadlock");
}

#[test]
#[cfg(target_os = "linux")]
fn a_deadlock_before_the_first_byte_points_to_the_interactor() {
    let case = Problem::new(1, "read answer", SOLVER).case("kattis", "--wall-limit 1h");
    assert_case(&case, "ILE", "neither side has written anything");
    assert!(case["explanation"]["hint"].as_str().unwrap().starts_with("if the interactor speaks first"), "{case:#}");
}

#[test]
fn an_interactor_that_thinks_is_no_deadlock() {
    assert_always(&format!("sleep 0.1; {DOUBLER}"), SOLVER, "", "AC", "");
}

#[test]
fn an_interactor_that_crashes_or_gives_an_unknown_status_is_je() {
    let needy = "read number || exit 5";
    assert_always("kill -SEGV $$", needy, "", "JE", "the interactor failed: killed by SIGSEGV");
    assert_always("echo no such test >&2; exit 0", needy, "", "JE", "status 0, not 42 or 43: no such test");
    assert_always("read a; echo broken > $3judgeerror.txt; exit 1", "echo 1; exit 5", "", "JE", "43: broken");
}

#[test]
fn an_interactor_that_hangs_is_je() {
    let case = Problem::new(1, "exec sleep 600", SOLVER).case("kattis", "--wall-limit 0.3");
    assert_case(&case, "JE", "neither answered nor ended");
}

#[test]
fn an_interactor_that_hangs_after_the_solver_has_left_is_je() {
    let case = Problem::new(1, "exec sleep 600", "exit 0").case("kattis", "--wall-limit 1");
    assert_case(&case, "JE", "neither answered nor ended");
}

#[test]
fn an_interactors_work_is_discounted_only_once() {
    let working = format!("count=0; while [ $count -lt 30000 ]; do count=$((count + 1)); done; {DOUBLER}");
    let sleeper = "read number; sleep 20; echo $((2 * number))";
    assert_case(&Problem::new(1, &working, sleeper).case("kattis", "--wall-limit 0.5"), "ILE", "wall limit");
}

#[test]
fn limits_hold_for_the_solver() {
    let spin = "while :; do :; done";
    for solver in [spin.into(), format!("{SOLVER}; exec >&-; {spin}")] {
        assert_case(&Problem::new(1, DOUBLER, &solver).case("kattis", "--time-limit 50ms"), "TLE", "CPU limit");
    }
}

#[test]
fn a_flood_is_the_solvers_fault_although_the_answers_pass_the_output_limit_too() {
    let problem = Problem::new(1, "head -c 67108864 > /dev/null; exec cat /dev/zero", "exec cat /dev/zero");
    assert_case(&problem.case("kattis", ""), "OLE", "64 MiB");
}

#[test]
fn kattis_scores_and_messages_are_carried_over() {
    let case = |body: &str| Problem::new(1, &format!("cd \"$3\"; {body}"), "true").case("kattis", "");
    let scored = case("echo 12.5 > score.txt; echo well done > judgemessage.txt; exit 42");
    assert_case(&scored, "AC", "well done");
    assert_eq!(scored["score"], 12.5);
    assert_eq!(case("exit 42")["score"], 100.0);
    assert_eq!(case("echo 0.25 > score_multiplier.txt; exit 42")["score"], 25.0);
    assert_eq!(case("echo 7 > score.txt; exit 43")["score"], 0.0);
    assert_case(&case("echo NaN > score.txt; exit 42"), "JE", "gave \"NaN\" as the score");
    assert_case(&case(": > nextpass.in; exit 42"), "JE", "multi-pass");
    assert_case(&case(": > judgemessage.txt; echo sorry > teammessage.txt; exit 43"), "WA", "sorry");
    assert_case(&case("mkfifo judgemessage.txt; echo see here >&2; exit 43"), "WA", "see here");
    assert_case(&case(r"printf '\033[2Jno' > judgemessage.txt; exit 43"), "WA", r"\x1b[2Jno");
    assert_eq!(case("seq 50000 > judgemessage.txt; exit 43")["message"], "... | 49998 | 49999 | 50000");
}

#[test]
fn testlib_statuses_have_their_meanings() {
    let endings = [
        (0, "ok fine", "AC", 100.0),
        (1, "wrong answer no", "WA", 0.0),
        (2, "wrong output format", "PE", 0.0),
        (3, "FAIL no input", "JE", 0.0),
        (4, "wrong output format", "PE", 0.0),
        (8, "unexpected eof", "PE", 0.0),
        (7, "points 37.5 nearly", "PA", 37.5),
        (7, "points many", "JE", 0.0),
        (0, "partially correct (0) none", "PA", 0.0),
        (3, "partially correct (3) some", "PA", 3.0),
        (1, "wrong answer got partially correct (1)", "WA", 0.0),
        (90, "partially correct (40) some", "PA", 40.0),
        (42, "what", "JE", 0.0),
    ];
    for (status, message, verdict, score) in endings {
        let judge = format!("{WANTS_HELLO}; seq 99 >&2; echo '{message}' >&2; exit {status}");
        let case = Problem::new(1, &judge, "echo hello; cat").case("testlib", "");
        assert_case(&case, verdict, message);
        assert_eq!(case["score"], score, "{message}");
    }
}

#[test]
fn partial_points_do_not_excuse_a_later_crash() {
    let problem = Problem::new(1, "echo 'partially correct (9)' >&2; exit 9", "cat; exit 5");
    assert_case(&problem.case("testlib", ""), "RTE", "status 5");
}

#[test]
fn each_convention_gets_its_files() {
    let problem = Problem::new(2, r#"echo "$# $(cat "$1") $(cat "$2") ${3##*[!/]}" >&2; exit 42"#, "echo hello");
    problem.0.write("tests/02.ans", "two");
    assert_eq!(column(&problem.run("kattis", "").json(), "message"), ["3 1  /", "3 2 two /"]);
    problem.0.script("judge", &format!(r#"{WANTS_HELLO}; [ -w "$2" ] && echo $# $(cat "$1" $3) >&2"#));
    assert_eq!(column(&problem.run("testlib", "").json(), "message"), ["2 1", "3 2 two"]);
}

#[test]
fn a_checker_judges_what_the_interactor_wrote() {
    let problem = Problem::new(4, r#"cat "$1"; read answer; echo $answer > "$2"; [ $answer != 6 ]"#, SOLVER);
    for (test, answer) in [(1, "2\n"), (2, "5\n"), (3, "6\n")] {
        problem.0.write(&format!("tests/0{test}.ans"), answer);
    }
    problem.0.script("check", r#"[ -s "$3" ] || exit 3; echo "read $(cat "$2")" >&2; [ $(cat "$2") = $(cat "$3") ]"#);
    let run = problem.run("testlib", "--checker ./check").exits(3).json();
    assert_eq!(column(&run, "verdict"), ["AC", "WA", "WA", "JE"]);
    let messages = ["read 2", "read 4", "rejected without a message", "the checker reported a failure of its own"];
    assert_eq!(column(&run, "message"), messages);
    problem.run("kattis", "--checker ./check").refuses("--checker goes with --convention testlib");
}

#[test]
fn tests_are_found_in_folders_and_reported_in_order() {
    let problem = Problem::new(0, DOUBLER, SOLVER);
    let inputs =
        ["secret/b.in", "secret/a 1.x.in", "sample/1.in", "sample/._1.in", "invalid_input/1.in", "notes.txt", "7"];
    inputs.iter().for_each(|name| _ = problem.0.write(&format!("tests/{name}"), "4\n"));
    let run = problem.run("kattis", "-j 3").exits(0).json();
    assert_eq!(column(&run, "name"), ["sample/1", "secret/a 1.x", "secret/b"]);
    assert_eq!(column(&problem.run("kattis", "--case secret/b").json(), "name"), ["secret/b"]);
}

#[test]
fn polygon_names_its_tests_by_number() {
    let problem = Problem::new(0, &format!(r#"{WANTS_HELLO}; cat "$1" "$3" >&2"#), "echo hello");
    problem.0.write("tests/01", "in ");
    problem.0.write("tests/01.a", "answer");
    assert_eq!(column(&problem.run("testlib", "").json(), "message"), ["in answer"]);
}

#[test]
fn parallel_cases_do_not_share_feedback() {
    let problem = Problem::new(REPEATS, r#"cat "$1" >> "$3score.txt"; sleep 0.02; exit 42"#, "true");
    let scores: Vec<f64> = (1..=REPEATS).map(|test| test as f64).collect();
    assert_eq!(column(&problem.run("kattis", "-j 8").json(), "score"), scores);
    assert_eq!(std::fs::read_dir(problem.0.temporary()).unwrap().count(), 0);
}

#[test]
fn a_failure_shows_the_dialogue_and_a_command_that_repeats_it() {
    let problem = Problem::new(3, DOUBLER, "read number; echo thinking >&2; echo 2; read more");
    let failed = problem.run("kattis", "").exits(1).json()["cases"][2]["explanation"].take();
    assert_eq!(failed["exchanges"], serde_json::json!(["< 3", "> 2"]));
    assert_eq!(failed["stderr"][0], "thinking");
    let again = problem.0.run(failed["again"].as_str().unwrap().strip_prefix("referee ").unwrap()).exits(1);
    assert!(again.stdout.contains("expected 6, got 2"), "{again:?}");
}

#[test]
fn a_transcript_holds_both_sides_to_the_last_byte() {
    let problem = Problem::new(0, "echo 4; read answer; printf bye; exit 42", SOLVER);
    problem.0.write("tests/secret/1.in", "");
    problem.run("kattis", "--transcript log").exits(0);
    let transcript = problem.0.read("log/secret/1.txt");
    assert!(
        transcript.replace("exited\n", "").contains("play\n< 4\n> 8\n< bye\nend\n")
            && transcript.contains("verdict AC"),
        "{transcript}"
    );
    problem.0.run("replay log/secret/1.txt").refuses("only the interactor itself");
}

#[test]
fn an_interactor_may_be_source_or_a_folder_with_a_run_script() {
    let problem = Problem::new(1, DOUBLER, SOLVER);
    let run = |name: &str| problem.0.run(&format!("--interactor {name} --convention kattis --tests tests ./solver"));
    problem.0.script("scripted/build", "exit 1");
    run("scripted").refuses("run that script in its folder first");
    problem.0.script("scripted/run", DOUBLER);
    run("scripted").exits(0);
    if has_tool("gcc") {
        problem.0.write("source/codes.h", "#include <stdio.h>\nenum { RIGHT = 42, WRONG };\n");
        let main = r#"int main(void) { int n = 0; puts("21"); fflush(stdout); scanf("%d", &n); return n == 42 ? RIGHT : WRONG; }"#;
        problem.0.write("source/judge.c", format!("#include \"codes.h\"\n{main}\n"));
        run("source/judge.c").exits(0);
        run("source").exits(0);
        problem.0.write("broken.c", "int main(void) { return missing; }\n");
        run("broken.c").refuses("missing");
    }
}

#[test]
fn a_problem_that_is_incomplete_is_refused() {
    let problem = Problem::new(0, DOUBLER, SOLVER);
    problem.run("kattis", "").refuses("cannot read the tests in tests");
    problem.0.write("tests/1.txt", "");
    problem.0.write("tests/notes.md", "");
    problem.run("kattis", "").refuses("expected a folder with *.in files");
    problem.0.write("tests/1.in", "");
    problem.run("kattis", "--hand '1 2 3 4'").refuses("--game 24");
    problem.0.run("--interactor ./judge --tests tests ./solver").refuses("--convention");
    problem.0.run("--interactor ./absent --convention kattis --tests tests ./solver").refuses("absent");
}

#[test]
fn a_class_is_graded_on_it() {
    let problem = Problem::new(0, DOUBLER, SOLVER);
    problem.0.write("tests/sample/1.in", "1\n");
    problem.0.write("tests/secret/1.in", "2\n");
    for (name, solver) in [("right", SOLVER), ("half", "echo 2"), ("crash", "exit 5")] {
        problem.0.script(&format!("class/{name}"), solver);
    }
    let ranking = |options: &str| {
        let grade = format!("grade --interactor ./judge --convention kattis --tests tests --json {options} class");
        let class = problem.0.run(&grade).json();
        let row = |entry: &Value| format!("{} {} {}", entry["name"], entry["verdict"], entry["score"]).replace('"', "");
        class["submissions"].as_array().unwrap().iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(ranking("--no-sandbox --out out"), ["right AC 100.0", "half WA 50.0", "crash RTE 0.0"]);
    assert_eq!(problem.0.run("report --format json out").json()["submissions"][1]["cases"][1]["name"], "secret/1");
    if crate::common::has_sandbox() {
        let peeker =
            format!("read number < {} || exit 7; echo $((2 * number))", problem.0.path("tests/secret/1.in").display());
        problem.0.script("class/peek", &peeker);
        assert_eq!(ranking("--out confined"), ["right AC 100.0", "half WA 50.0", "crash RTE 0.0", "peek RTE 0.0"]);
    }
}

#[test]
fn a_program_that_cannot_start_is_blamed_on_its_own_side() {
    let problem = Problem::new(1, DOUBLER, SOLVER);
    // Its interpreter is there, and is no program.
    let unstartable = format!("#!{}\n", problem.0.path("tests/01.in").display());
    std::fs::write(problem.0.script("class/broken", ""), &unstartable).unwrap();
    problem.0.script("class/right", SOLVER);
    let grade = |out: &str| {
        let options = format!("--convention kattis --tests tests --no-sandbox --json --out {out}");
        problem.0.run(&format!("grade --interactor ./judge {options} class"))
    };
    assert_case(&grade("first").exits(0).json()["submissions"][1]["cases"][0], "CE", "broken cannot be started");
    problem.0.write("judge", unstartable);
    assert_case(&grade("second").exits(3).json()["submissions"][1]["cases"][0], "JE", "judge cannot be started");
}

#[test]
fn a_reply_to_the_end_of_a_failing_judges_output_is_not_the_cause() {
    // It exits only once the solver has answered, which is otherwise a race.
    let judge = "exec >&-; read answer; echo 'Bad usage' >&2; exit 1";
    let Problem(workdir) = Problem::new(1, judge, SOLVER);
    let run = workdir.run("--interactor ./judge --convention codejam --json ./solver").json();
    assert_case(&run["cases"][0], "JE", "Bad usage");
}

#[test]
fn a_code_jam_judge_gets_only_its_own_arguments() {
    let judge = r#"[ $# = 1 ] || { echo "Bad usage" >&2; exit 1; }; echo "$1"; read answer
        [ "$1" = 9 ] && echo "JUDGE_ERROR! Internal judge exception" >&2 && exit 1
        [ "$answer" = 4 ] || { echo -1; echo "Case #1 failed" >&2; exit 1; }"#;
    let Problem(workdir) = Problem::new(1, judge, SOLVER);
    for (arguments, verdict, message) in
        [("2", "AC", ""), ("3", "WA", "Case #1 failed"), ("9", "JE", "JUDGE_ERROR"), ("", "JE", "Bad usage")]
    {
        let run =
            workdir.run(&format!("--interactor './judge {arguments}' --convention codejam --json ./solver")).json();
        assert_eq!(column(&run, "verdict").len(), 1);
        assert_case(&run["cases"][0], verdict, message);
    }
    workdir.run("--interactor ./judge --convention codejam --tests tests ./solver").refuses("is given no file");
}
