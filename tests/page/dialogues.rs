//! What was said in a case of an interactor, and the pictures that its judge drew.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::open;
use crate::common::browser::{Browser, PHONE};
use crate::common::{Workdir, has_tool};

const JUDGE: &str = "--interactor judge --convention kattis --tests 1.in";

/// The judge sends the numbers from 1 to that of its test, and wants each back. `solver N` answers N wrongly.
fn echo_problem(count: usize, pictures: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("1.in", format!("{count}\n"));
    let talk = r#"for n in $(seq $(cat "$1")); do echo $n; read answer; [ "$answer" = "is $n" ] || exit 43; done"#;
    workdir.script("judge", &format!("{pictures}\n{talk}; exit 42"));
    workdir.script("solver", r#"while read n; do [ $n = "$1" ] && n=no; echo is $n; done"#);
    workdir
}

/// Follows a command that the page gives, and returns what it prints on stderr.
fn follow(workdir: &Workdir, command: &str) -> String {
    workdir.run(command.strip_prefix("referee ").unwrap()).stderr
}

#[test]
fn an_accepted_case_shows_both_ends_of_its_dialogue_and_the_command_for_the_rest() {
    let workdir = echo_problem(1000, "");
    workdir.run(&format!("{JUDGE} --html page.html ./solver")).exits(0);
    for mut browser in Browser::each() {
        browser.open(&workdir.path("page.html"));
        assert_eq!(browser.texts(".dialogue h3"), ["Dialogue: 2000 lines"]);
        let rows = browser.texts(".dialogue tr");
        assert_eq!(rows[..2], ["1 judge 1", "2 program is 1"]);
        assert_eq!(rows.last().unwrap(), "2000 program is 1000");
        assert_eq!(rows.len(), 19);
        if has_tool("pdftotext") {
            let paper = browser.printed();
            assert!(paper.contains("50 program is 25") && !paper.contains("lines between"), "{paper}");
        }
        browser.click("button", "Show 82 of the 1982 lines between");
        assert_eq!(
            browser.texts(".dialogue tr")[49..52],
            ["50 program is 25", "1900 lines not kept", "1951 judge 976"]
        );
        assert!(browser.texts(".dialogue p")[0].starts_with("Results keep only the first 50 and the last 50 lines."));
        assert!(follow(&workdir, &browser.texts(".dialogue .command")[0]).contains("> is 500\n"));
    }
}

#[test]
fn without_a_page_only_a_failed_case_keeps_its_dialogue() {
    let workdir = echo_problem(100, "");
    workdir.write("good.json", workdir.run(&format!("{JUDGE} --json ./solver")).exits(0).stdout);
    let mut failed = workdir.run(&format!("{JUDGE} --json ./solver 70")).exits(1).json();
    workdir.write("bad.json", failed.to_string());
    failed["cases"][0].as_object_mut().unwrap().remove("dialogue").unwrap();
    workdir.write("earlier.json", failed.to_string());
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "good.json");
        assert!(browser.texts(".dialogue")[0].contains("Only --html and grade keep the dialogue of every case"));
        assert!(follow(&workdir, &browser.texts(".dialogue .command")[0]).contains("> is 100\n"));

        open(&mut browser, &workdir, "bad.json");
        let rows = browser.texts(".dialogue tr");
        assert_eq!([&rows[0], rows.last().unwrap()], ["1 judge 1", "140 program is no"]);

        open(&mut browser, &workdir, "earlier.json");
        assert_eq!(browser.texts(".dialogue h3"), ["The last 6 lines of the dialogue"]);
        assert_eq!(browser.texts(".dialogue tr")[4..], ["judge 70", "program is no"]);
    }
}

#[test]
fn each_line_names_its_process_and_stays_text() {
    let workdir = Workdir::new();
    workdir.write("1.in", "");
    let talk = "echo a >&4; read x <&3; echo \"$x\" >&6; read y <&5; echo 1";
    workdir.script("judge", &format!("exec 4>\"$2\" 3<\"$1\" 6>\"$4\" 5<\"$3\"; {talk}"));
    workdir.script("solver", "read line; echo \"<img src=$line>\"");
    workdir.run("--interactor judge --convention cms --processes 2 --tests 1.in --html page.html ./solver").exits(0);
    for mut browser in Browser::each() {
        browser.resize(PHONE);
        browser.open(&workdir.path("page.html"));
        let lines = [
            "1 judge → process 0 a",
            "2 process 0 → judge <img src=a>",
            "3 judge → process 1 <img src=a>",
            "4 process 1 → judge <img src=<img src=a>>",
        ];
        assert_eq!(browser.texts(".dialogue tr"), lines);
        assert_eq!(
            browser.value("[document.images.length, document.body.scrollWidth <= innerWidth]"),
            json!([0, true])
        );
    }
}

#[test]
fn a_picture_is_shown_but_runs_no_script_and_loads_nothing() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let workdir = echo_problem(1, r#"cp picture.svg "$3teamimage.svg"; head -c 600000 /dev/zero >"$3judgeimage.png""#);
    let content = format!(r#"<script>alert(fetch("{url}"))</script><image href="{url}" width="9" height="9"/>"#);
    workdir.write(
        "picture.svg",
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="77" height="9">{content}</svg>"#),
    );
    workdir.run(&format!("{JUDGE} --html page.html ./solver")).exits(0);
    for mut browser in Browser::each() {
        browser.open(&workdir.path("page.html"));
        assert_eq!(browser.value("document.images[0].decode().then(() => document.images[0].naturalWidth)"), 77);
        let figures = browser.texts(".image");
        assert_eq!(figures[0], "teamimage.svg, which the judge drew for the contestant");
        assert!(
            figures[1].starts_with("judgeimage.png, which the judge drew for judges only The image is over 512 KiB")
        );
    }
    assert!(listener.accept().is_err());
}

#[test]
fn students_get_no_picture_for_judges_and_nothing_of_a_hidden_part() {
    // Base64 writes these bytes as `+/abc/def/gh`, which looks like a path.
    let pictures = r#"printf '\373\366\233\163\367\136\177\370\041' >"$3teamimage.png"; echo x >"$3judgeimage.svg""#;
    let workdir = echo_problem(1, pictures);
    workdir.write("2.in", "33\n");
    let part = |name, keys| format!("[[part]]\nname = '{name}'\npoints = 5\n{keys}\n");
    let parts = part("open", "tests = '1.in'") + &part("closed", "tests = '2.in'\nhidden = true");
    workdir.write("referee.toml", format!("interactor = 'judge'\nconvention = 'kattis'\n{parts}"));
    workdir.script("class/ada", "while read n; do echo is $n; done");
    workdir.run("grade --no-sandbox --out results class").exits(0);
    workdir.run("report --format feedback --out pages results").exits(0);
    let has = |report: &str| ["is 1", "+/abc/def/gh", "judgeimage.svg", "is 33"].map(|text| report.contains(text));
    assert_eq!(has(&workdir.report("--format html results")), [true; 4]);
    for report in [workdir.read("pages/ada/feedback.html"), workdir.report("--format json --submission ada results")] {
        assert_eq!(has(&report), [true, true, false, false]);
        assert_eq!(report.matches("teamimage.png").count(), 1);
    }
}

#[test]
fn the_published_page_of_a_contest_has_no_picture_for_judges() {
    let workdir = echo_problem(1, r#"echo x >"$3teamimage.svg"; echo x >"$3judgeimage.svg""#);
    workdir.script("class/ada", "while read n; do echo is $n; done");
    workdir.run(&format!("grade {JUDGE} --contest --no-sandbox --out results --html standings.html class")).exits(0);
    let has = |report: String| ["teamimage.svg", "judgeimage.svg"].map(|name| report.contains(name));
    assert_eq!(has(workdir.read("standings.html")), [true, false]);
    assert_eq!(has(workdir.report("--format json results")), [true, true]);
}

#[test]
fn pictures_beyond_the_size_of_a_page_are_left_out_but_not_that_of_a_failure() {
    let case = |number: usize| {
        let image = json!({"name": "teamimage.png", "base64": format!("{number:04}{}", "A".repeat(600_000))});
        json!({
            "name": number.to_string(), "verdict": if number == 40 { "WA" } else { "AC" }, "score": 0, "message": "",
            "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1, "rounds": [], "images": [image], "dialogue": {"start": ["< 1"]},
        })
    };
    let cases = Value::from_iter((1..=40).map(case));
    let workdir = Workdir::new();
    let run = json!({"format": 3, "game": "interactor", "seed": "1", "verdict": "WA", "score": 0, "cases": cases});
    workdir.write("run.json", run.to_string());
    for format in ["html", "json"] {
        let report = workdir.report(&format!("--format {format} run.json"));
        assert!(report.len() < 17 << 20, "{} bytes", report.len());
        assert_eq!(["0001AAAA", "0039AAAA", "0040AAAA"].map(|start| report.contains(start)), [true, false, true]);
    }
}

#[test]
fn a_traceback_that_follows_from_the_judges_leaving_is_not_the_cause() {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::new();
    workdir.write("1.in", "");
    // The judge hangs up, and gives its verdict only when the solver has died of that.
    workdir.script("judge", "read move; exec >&-; echo 'too low' >\"$3judgemessage.txt\"; sh await; exit 43");
    workdir.write("await", "until [ -e dead ]; do sleep 0.01; done");
    let solver = "import atexit\natexit.register(open, 'dead', 'w')\nprint(1, flush=True)\ninput()\n";
    workdir.write("solver.py", solver);
    let text = workdir.run(&format!("{JUDGE} --html page.html solver.py")).exits(1).stdout;
    assert!(text.contains("EOFError") && text.contains("that is not the cause") && !text.contains("crash:"), "{text}");
    for mut browser in Browser::each() {
        browser.open(&workdir.path("page.html"));
        let shown = browser.texts("main").concat();
        assert!(shown.contains("too low") && !shown.contains("EOFError"), "{shown}");
        let summary = browser.texts(".stderr summary").concat();
        browser.click("summary", &summary);
        assert!(summary.ends_with("that is not the cause") && browser.texts(".stderr pre")[0].contains("EOFError"));
    }
}
