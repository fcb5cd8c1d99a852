//! What students may learn from someone else's judge, and of a package's tests.

use serde_json::{Value, json};

use crate::common::Workdir;
use crate::common::package::{LEGACY, MODERN, judged, kattis};

#[test]
fn of_a_judges_words_only_the_team_message_is_for_students() {
    let workdir = Workdir::new();
    let secret = "echo secret >&2; [ -d \"$3\" ] && cd \"$3\" && echo secret | tee judgeerror.txt >judgemessage.txt";
    for (convention, ending, expected) in [
        ("kattis", "echo too low >teammessage.txt; exit 43", "too low"),
        ("kattis", "echo well done >teammessage.txt; exit 42", "well done"),
        ("kattis", "exit 43", "the judge rejected the output"),
        ("kattis", "exit 42", ""),
        ("kattis", "echo secret >score.txt; exit 42", "the interactor failed"),
        ("testlib", "exit 2", "the judge rejected the output"),
        ("testlib", "echo points 5 >&2; exit 7", "the judge gave partial points"),
        ("testlib --checker check", "exit 0", "the checker failed"),
        ("codejam", "exit 1", "the judge rejected the output"),
    ] {
        workdir.script("judge", &format!("echo 1; {secret}; {ending}"));
        workdir.script("check", "echo secret >&2; exit 3");
        let run = workdir.run(&format!("--interactor judge --convention {convention} --cases 1 --json true")).json();
        assert!(run["cases"][0]["message"].as_str().unwrap().contains("secret"), "{run:#}");
        assert_eq!(run["cases"][0]["student_message"], expected, "{ending}");
    }
    workdir.script("judge", "echo secret >&2; exit 42");
    let crash = workdir.run("--interactor judge --convention kattis --cases 1 --json false").json()["cases"][0].take();
    assert_eq!((&crash["message"], &crash["student_message"]), (&json!("exited with status 1"), &Value::Null));
}

/// The cases that are not hidden by their deepest group.
fn shown(workdir: &Workdir) -> Vec<String> {
    fn is_shown(group: &Value, case: &str) -> bool {
        let mut inner = group["groups"].as_array().into_iter().flatten();
        match inner.find(|inner| case.starts_with(&format!("{}/", inner["name"].as_str().unwrap()))) {
            Some(inner) => is_shown(inner, case),
            None => {
                group["hidden"] != true || group["shown_cases"].as_array().is_some_and(|it| it.contains(&case.into()))
            }
        }
    }
    let run = judged(workdir, "");
    let names = crate::common::package::case_names(&run);
    names.into_iter().filter(|case| is_shown(&run["scoring"], case)).map(String::from).collect()
}

#[test]
fn a_secret_test_is_shown_only_with_full_feedback() {
    let tests = ["sample/1.in", "secret/a/1.in", "secret/a/2.in", "secret/b/1.in", "secret/b/2.in", "secret/c/1.in"];
    let mut data: Vec<_> = tests.map(|test| (test, "a")).into();
    assert_eq!(shown(&kattis(LEGACY, &data)), ["sample/1"]);
    assert_eq!(shown(&kattis(MODERN, &data)), ["sample/1"]);
    data.extend([
        ("secret/a/test_group.yaml", "full_feedback: true"),
        ("secret/a/2.yaml", "full_feedback: false"),
        ("secret/b/test_group.yaml", ""),
        ("secret/b/2.yaml", "full_feedback: true"),
        ("secret/c/test_group.yaml", "full_feedback: true"),
    ]);
    assert_eq!(shown(&kattis(MODERN, &data)), ["sample/1", "secret/a/1", "secret/b/2", "secret/c/1"]);
}
