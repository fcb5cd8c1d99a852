//! Polygon packages, and what testlib's interactors say.

use crate::common::Workdir;
use crate::common::package::{add_solver, c_solver, case_names, judged, summary};

const SOLUTIONS: &str = r#"<solutions>
    <solution tag="main"><source path="solutions/right.c"/></solution>
    <solution tag="wrong-answer"><source path="solutions/wrong.c"/></solution>
    <solution tag="time-limit-exceeded"><source path="solutions/wrong.c"/></solution>
    <solution tag="do-not-run"><source path="solutions/wrong.c"/></solution>
</solutions>"#;

/// Test N holds N, and the checker wants it back. `tests` has the attributes of each.
fn polygon(tests: &[&str], groups: &str) -> Workdir {
    let workdir = Workdir::new();
    let listed: String = tests.iter().map(|attributes| format!("<test {attributes}/>")).collect();
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
        <problem><judging input-file="" output-file=""><testset name="tests">
            <time-limit>9000</time-limit><memory-limit>268435456</memory-limit>
            <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>{listed}</tests><groups>{groups}</groups>
        </testset></judging><assets>
            <checker type="testlib"><source path="files/check"/></checker>
            <interactor><source path="files/interactor"/></interactor>{SOLUTIONS}
        </assets></problem>"#
    );
    workdir.write("p/problem.xml", xml);
    workdir.script("p/files/interactor", r#"cat "$1"; read answer; echo $answer > "$2""#);
    workdir.script("p/files/check", r#"cmp -s "$1" "$2" || { echo wrong answer >&2; exit 1; }"#);
    (1..=tests.len()).for_each(|number| drop(workdir.write(&format!("p/tests/{number:02}"), format!("{number}\n"))));
    add_solver(&workdir);
    workdir
}

fn edit(workdir: &Workdir, old: &str, new: &str) {
    workdir.write("p/problem.xml", workdir.read("p/problem.xml").replace(old, new));
}

#[test]
fn tests_run_by_number_under_the_packages_limits() {
    let workdir = polygon(&[""; 101], "");
    let run = judged(&workdir, "7");
    let in_order: Vec<_> = (1..=101).map(|number| format!("{number:02}")).collect();
    assert_eq!((summary(&run), case_names(&run)), ("WA 0: ".into(), in_order.iter().map(String::as_str).collect()));
    let limits = &run["cases"][0]["limits"];
    assert_eq!((&limits["cpu_ms"], &limits["memory_kib"]), (&9000.into(), &262_144.into()));

    workdir.script("rejects", "exit 1");
    let loose = workdir.run("--interactor rejects --convention testlib --tests p/tests --json true").json();
    assert_eq!(case_names(&loose), in_order);
}

#[test]
fn groups_have_points_policies_and_dependencies() {
    let tests = [
        r#"group="b" points="20""#,
        r#"group="a" points="10""#,
        r#"group="a" points="5""#,
        r#"group="b" points="45""#,
        r#"group="c" points="20""#,
    ];
    let groups = r#"<group name="a" points-policy="each-test"/><group name="c" points-policy="each-test"/>
        <group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>"#;
    let workdir = polygon(&tests, groups);
    for (wrong, expected) in [
        ("", "AC 100: a AC 15, b AC 65, c AC 20"),
        ("4", "PA 35: a AC 15, b WA 0, c AC 20"),
        ("2", "PA 25: a PA 5, b WA 0, c AC 20"),
    ] {
        assert_eq!(summary(&judged(&workdir, wrong)), expected, "{wrong}");
    }
    workdir.script("p/files/check", "echo points 4 >&2; exit 7");
    assert_eq!(summary(&judged(&workdir, "")), "PA 16: a PA 8, b PA 4, c PA 4");
    edit(&workdir, "<judging", r#"<judging treat-points-from-checker-as-percent="true""#);
    workdir.script("p/files/check", "echo points 20 >&2; exit 7");
    assert_eq!(summary(&judged(&workdir, "")), "PA 20: a PA 3, b PA 13, c PA 4");
}

#[test]
fn a_checker_that_knows_the_options_is_told_its_testset_and_group() {
    let workdir = polygon(&[r#"group="a""#, r#"group="b""#], "");
    workdir.write("p/tests/02", "1\n");
    let check = r#"cmp -s "$1" "$2" || exit 1; shift 3; echo "ok $*" >&2"#;
    let messages = || [0, 1].map(|case| judged(&workdir, "")["cases"][case]["message"].take());
    workdir.script("p/files/check", &format!("# testlib.h\n{check}"));
    workdir.write("p/files/testlib.h", "// An old one.");
    assert_eq!(messages(), ["ok", "ok"]);
    workdir.write("p/files/testlib.h", "--testset validator.setTestset");
    assert_eq!(messages(), ["ok", "ok"]);
    let told = ["ok --testset tests --group a", "ok --testset tests --group b"];
    workdir.write("p/files/testlib.h", "--testset validator.setTestset checker.setTestset");
    assert_eq!(messages(), told);
    workdir.script("p/files/check", &format!("# It reads --testset itself.\n{check}"));
    assert_eq!(messages(), told);
}

#[test]
fn the_interactors_points_stand_unless_the_checker_says_more_than_ok() {
    let workdir = polygon(&[r#"points="10""#], "");
    workdir.script("p/files/interactor", r#"cat "$1"; read answer; echo $answer > "$2"; echo points 4 >&2; exit 7"#);
    assert_eq!(summary(&judged(&workdir, "")), "PA 4: ");
    assert_eq!(summary(&judged(&workdir, "1")), "WA 0: ");
    workdir.script("p/files/check", "echo points 6 >&2; exit 7");
    assert_eq!(summary(&judged(&workdir, "")), "PA 6: ");
}

#[test]
fn a_standard_package_gets_its_inputs_and_answers() {
    let tests = ["", r#"cmd="gen 7""#, r#"cmd="gen 8" from-file="more""#];
    let workdir = polygon(&tests, "");
    let generator = r#"<executables><executable><source path="files/gen.sh"/></executable></executables>"#;
    edit(&workdir, "<assets>", &format!("<files>{generator}</files><assets>"));
    let runs = workdir.path("runs");
    workdir.script("p/files/gen.sh", &format!("echo >> '{}'; echo $1; echo 9$1 > more", runs.display()));
    workdir.script("p/files/check", r#"cmp -s "$2" "$3""#);
    workdir.write("p/solutions/right.c", c_solver(""));
    ["02", "03"].iter().for_each(|name| std::fs::remove_file(workdir.path("p/tests").join(name)).unwrap());
    workdir.run("--problem p -j 1 ./solver").exits(0);
    assert_eq!(workdir.read("played"), "1\n7\n98\n");
    workdir.run("--problem p ./solver 98").exits(1);
    assert_eq!((workdir.read("runs").len(), workdir.path("p/tests").read_dir().unwrap().count()), (2, 1));

    workdir.script("p/files/gen.sh", "echo no such size >&2; exit 3");
    workdir.run("--problem p ./solver").refuses("test 2: `gen 7` exited with status 3\nno such size");
}

#[test]
fn solutions_are_verified_by_their_tags() {
    let workdir = polygon(&["", ""], "");
    workdir.write("p/solutions/right.c", c_solver(""));
    workdir.write("p/solutions/wrong.c", c_solver("word[0] = '1';"));
    let class = workdir.run("verify --json p").exits(1).json();
    let outcome = |each: &serde_json::Value| format!("{} {}", each["name"].as_str().unwrap(), each["matches"]);
    let outcomes: Vec<_> = class["submissions"].as_array().unwrap().iter().map(outcome).collect();
    assert_eq!(outcomes, ["main/right.c true", "time-limit-exceeded/wrong.c false", "wrong-answer/wrong.c true"]);
}

#[test]
fn what_cannot_be_judged_is_refused() {
    for (old, new, cause) in [
        (r#"<interactor><source path="files/interactor"/></interactor>"#, "", "there is no `<interactor>`"),
        ("<judging", r#"<judging run-count="2""#, "`run-count`"),
        (r#"input-file="""#, r#"input-file="input.txt""#, "`input-file`"),
        ("<assets>", "<assets><scorer/>", "`<scorer>`"),
        ("</tests>", r#"<test cmd="gen 5"/></tests>"#, "test 2: `<executables>` has no generator `gen`"),
        ("<test />", r#"<test group=".."/>"#, r#"`group` "..""#),
        ("<test />", r#"<test group="/a"/>"#, r#"`group` "/a""#),
        ("9000", "soon", "problem.xml: line 3"),
        ("</problem>", "", "problem.xml: line"),
    ] {
        let workdir = polygon(&[""], "");
        edit(&workdir, old, new);
        workdir.run("--problem p ./solver").refuses(cause);
    }
}

#[test]
fn points_are_found_however_the_interactor_logs() {
    let workdir = Workdir::new();
    let many_lines = "seq 40 >&2";
    for (before, verdict, after, status, expected) in [
        ("printf 'thinking... ' >&2", "partially correct (0) none", "", 0, "PA 0: "),
        ("seq 200000 >&2", "partially correct (0) none", many_lines, 0, "PA 0: "),
        ("echo 'partially correct (0) so far' >&2", "ok fine", "", 0, "AC 100: "),
        ("printf '%0300d' 1 >&2", "points 37.5 used points 3", "", 7, "PA 37.5: "),
        ("echo points 1 >&2; seq 99 >&2", "points 37.5", many_lines, 7, "PA 37.5: "),
        ("true", "points points_info=12 fine", "", 7, "PA 12: "),
        ("true", "points points_info=gold", "", 7, "PA 0: "),
        ("true", "points many", "", 7, "JE 0: "),
    ] {
        workdir
            .script("judge", &format!("read move && exit 1\n{before}\necho '{verdict}' >&2\n{after}\nexit {status}"));
        let run = workdir.run("--interactor judge --convention testlib --cases 1 --json true").json();
        assert_eq!(summary(&run["cases"][0]), expected, "{before}; {verdict}");
    }
}

#[test]
fn output_that_no_checker_reads_is_refused() {
    let workdir = polygon(&["", ""], "");
    let run = "--interactor p/files/interactor --convention testlib --tests p/tests";
    workdir.run(&format!("{run} ./solver 1")).refuses("name the problem's checker with --checker");
    assert_eq!(workdir.run(&format!("{run} --checker p/files/check ./solver")).exits(0).stderr, "");
    edit(&workdir, r#"<checker type="testlib"><source path="files/check"/></checker>"#, "");
    workdir.run("--problem p ./solver").refuses("no checker reads it");

    // This one rejects nonsense itself, so only a real play shows that it needs a checker.
    workdir.script("p/files/interactor", r#"cat "$1"; read answer; [ ${#answer} -lt 5 ] && echo $answer > "$2""#);
    workdir.run(&format!("{run} ./solver 1")).refuses("no checker reads it");
}

#[test]
fn a_package_whose_checker_accepts_anything_is_refused() {
    let workdir = polygon(&["", ""], "");
    workdir.script("p/files/check", "echo ok, not looked >&2");
    workdir.run("--problem p ./solver").refuses("the checker's stderr: ok, not looked");
    workdir.run("verify p").refuses("the judge accepts nonsense");
}

#[test]
fn only_samples_are_for_students() {
    let workdir = polygon(&[r#"sample="true""#, ""], "");
    let scoring = judged(&workdir, "")["scoring"].take();
    assert_eq!((&scoring["hidden"], &scoring["shown_cases"]), (&true.into(), &serde_json::json!(["01"])));
}

#[test]
fn an_interactor_that_dies_at_its_start_is_the_suspect() {
    let workdir = Workdir::new();
    let case = |judge: &str, solver: &str| {
        workdir.script("judge", judge);
        workdir.run(&format!("--interactor judge --convention testlib --cases 1 --json {solver}")).json()["cases"][0]
            .take()
    };
    let crash = case("echo 'usage: judge N' >&2; exit 1", "cat");
    assert_eq!(crash["verdict"], "JE");
    assert_eq!(
        crash["message"],
        "the interactor failed before it had exchanged anything with the solver: usage: judge N"
    );
    // One that listens first may reject without a word.
    for solver in ["echo 1", "true"] {
        let rejection = case("read move; echo bad move >&2; exit 1", solver);
        assert_eq!(rejection["verdict"], "WA");
        assert!(rejection["explanation"]["hint"].as_str().unwrap().contains("check its arguments"));
    }
}
