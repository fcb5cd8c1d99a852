//! What reaches students: feedback, `--submission` and the handout.

use std::fs::{self, File};

use crate::common::{Ran, Workdir, has_tool};
use walkdir::WalkDir;
use zip::ZipArchive;

const SEED: &str = "13570246813570246";

/// The defaults are those of the hidden part, which the public one overrides.
const ASSIGNMENT: &str = r#"
game = "boggle"
dict = "private/rare.txt"
board = ["syz/ygy"]
time-limit = "7s"
main = "tell_tale"

[[part]]
name = "secret"
points = 70
hidden = true

[[part]]
name = "open"
points = 30
dict = "../words.txt"
dice = "new"
cases = 2
rounds = 2
"#;

const SECRETS: [&str; 6] = [SEED, "syzygy", "s y z", "syz/ygy", "rare.txt", "secret/1"];

/// Copies all that it is told to stderr, finds nothing, and fails in the end.
const TELLTALE: &str =
    r#"while read line; do echo "$line" >&2; case $line in ROUND\ *) echo PASS;; esac; done; exit 1"#;

fn teachers_workdir() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("course/referee.toml", ASSIGNMENT);
    workdir.write("course/private/rare.txt", "syzygy\n");
    workdir.write("words.txt", "late\ntone\n");
    workdir.script("class/tell_tale", TELLTALE);
    workdir
}

fn grade(workdir: &Workdir, seed: &str) -> Ran {
    workdir.run(&format!("grade --problem course --no-sandbox --seed {seed} --json --out results class"))
}

/// The names and contents of all files in a folder.
fn everything_in(workdir: &Workdir, folder: &str) -> String {
    let entries = WalkDir::new(workdir.path(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    let files = entries.filter(|path| path.is_file());
    files.map(|path| format!("{}\n{}", path.display(), fs::read_to_string(&path).unwrap())).collect()
}

#[track_caller]
fn assert_no_secret(output: &str) {
    for secret in SECRETS {
        assert!(!output.contains(secret), "{secret} is in:\n{output}");
    }
}

fn again_line(output: &str) -> &str {
    output.lines().find_map(|line| line.strip_prefix("  again: referee ")).unwrap()
}

#[test]
fn nothing_of_a_hidden_part_reaches_a_student() {
    let workdir = teachers_workdir();
    let teachers = grade(&workdir, SEED).exits(0).stdout;
    for secret in SECRETS.iter().filter(|&&secret| secret != "rare.txt") {
        assert!(teachers.contains(secret), "the teacher does not see {secret}");
    }

    for format in ["text", "json", "csv", "junit", "gradescope", "html"] {
        let ran = workdir.run(&format!("report --format {format} --submission tell_tale results")).exits(0);
        assert!(ran.stdout.contains("open/1"), "{format}: {}", ran.stdout);
        assert_no_secret(&(ran.stdout + &ran.stderr));
    }
    let gradescope = workdir.run("report --format gradescope results").exits(0);
    assert_no_secret(&gradescope.stdout);
    let part = &gradescope.json()["tests"][0];
    assert!(part["name"] == "secret" && part["max_score"] == 70.0 && part["output"] == "RTE; its cases are hidden");

    workdir.run("report --format feedback --out feedback results").exits(0);
    assert!(workdir.read("feedback/tell_tale/feedback.html").contains("secret"));
    assert_no_secret(&everything_in(&workdir, "feedback"));

    workdir.run(&format!("export --format handout --problem course --seed {SEED} handout")).exits(0);
    assert_no_secret(&everything_in(&workdir, "handout"));
}

#[test]
fn a_seed_that_can_be_guessed_is_refused() {
    for (keys, seed, is_refused) in [
        ("", "2024", false),
        ("dice = 'big'", "2024", true),
        ("dice = 'big'", SEED, false),
        ("dice = 'big'\nseed = 7", "", true),
    ] {
        let workdir = teachers_workdir();
        workdir.write("course/referee.toml", ASSIGNMENT.replace("hidden = true", &format!("hidden = true\n{keys}")));
        let seed = if seed.is_empty() { String::new() } else { format!("--seed {seed}") };
        workdir.run(&format!("grade --no-sandbox --problem course {seed} --out results class")).exits(0);
        let said =
            workdir.run("report --format feedback --out pages results").exits(if is_refused { 2 } else { 0 }).stderr;
        assert_eq!(said.contains("could guess this seed"), is_refused, "{keys} {seed}: {said}");
    }
}

#[test]
fn a_hidden_part_that_was_not_played_says_why() {
    let workdir = teachers_workdir();
    workdir.write("class/typo.c", "int main( {");
    let mut class = grade(&workdir, SEED).exits(0).json();
    let text = workdir.run("report --submission typo results").exits(0).stdout;
    assert!(text.contains("secret/hidden") && text.contains("error"), "{text}");
    assert_no_secret(&text);

    let telltale = class["submissions"].as_array_mut().unwrap().iter_mut().find(|each| each["name"] == "tell_tale");
    let telltale = telltale.unwrap();
    (telltale["cases"][0]["verdict"], telltale["score"]) = ("JE".into(), serde_json::Value::Null);
    workdir.write("class.json", class.to_string());
    let text = workdir.run("report --submission tell_tale class.json").exits(0).stdout;
    assert!(text.contains("no mark"), "{text}");
    assert_no_secret(&text);
    workdir.run("report --format gradescope --submission tell_tale --out results.json class.json").exits(3);
    assert!(!workdir.path("results.json").exists());
}

#[test]
fn the_command_in_feedback_plays_the_same_case_beside_the_handout() {
    let workdir = teachers_workdir();
    let graded = grade(&workdir, SEED).exits(0).json()["submissions"][0]["cases"][1].take();
    workdir.run("report --format feedback --out feedback results").exits(0);
    workdir.run("export --format handout --problem course laptop").exits(0);
    let text = workdir.run("report --submission tell_tale results").exits(0).stdout;
    let command = again_line(&text);
    assert!(workdir.read("feedback/tell_tale/feedback.html").contains(command));

    let laptop = Workdir::new();
    fs::rename(workdir.path("laptop"), laptop.path("")).unwrap();
    drop(workdir);
    laptop.script("tell_tale", TELLTALE);
    let again = laptop.run(&format!("--json {command}")).exits(1).json()["cases"][0].take();
    assert_eq!(graded["name"], "open/1");
    assert_eq!((&again["rounds"], &again["limits"]), (&graded["rounds"], &graded["limits"]));
    assert_eq!(again["explanation"]["stderr"], graded["explanation"]["stderr"]);
}

#[test]
fn a_part_has_a_command_although_its_name_was_written_with_blanks() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = '24'\ncases = 1\n[[part]]\nname = ' hands '\npoints = 1");
    workdir.script("class/ada", "exit 1");
    let class = workdir.run("grade --no-sandbox --json --out results class").exits(0).json();
    let command = class["submissions"][0]["cases"][0]["explanation"]["again_anywhere"].to_string();
    assert!(command.contains("referee --game 24"), "{command}");
}

#[test]
fn the_command_for_a_folder_keeps_its_main_file_and_its_languages_time() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = '24'\ncases = 1\ntime-limit = '4s'\nmain = 'b'\nlanguages.c.time_factor = 3");
    workdir.write("class/ada/a.c", "int main(void) { return 5; }");
    workdir.write("class/ada/b.c", "int main(void) { return 6; }");
    workdir.run("grade --no-sandbox --out results class").exits(0);
    let results = workdir.run("report --format gradescope results").exits(0).json();
    let command = again_line(results["tests"][0]["output"].as_str().unwrap());
    let again = workdir.command(&format!("--json {command}")).current_dir(workdir.path("class/ada")).output();
    let again = Ran::from(again.unwrap()).exits(1).json();
    assert!(again["entry"] == "b.c" && again["cases"][0]["limits"]["cpu_ms"] == 12000, "{command}: {again}");
}

#[test]
fn a_failure_names_the_students_own_files_and_not_the_graders() {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::new();
    workdir.write("class/ada/main.py", "input()\nimport lib.rules");
    workdir.write("class/ada/lib/rules.py", "1 / 0");
    workdir.write("class/bob.py", "1 / 0");
    workdir.write("class/cy/essay.docx", "");
    let class = workdir.run("grade --game 24 --cases 1 --no-sandbox --json --out results class").exits(0).json();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| {
        &class["submissions"].as_array().unwrap().iter().find(|each| each["name"] == name).unwrap()["cases"][0]
    });
    assert_eq!(ada["explanation"]["crash"]["file"], "lib/rules.py");
    assert_eq!(bob["explanation"]["crash"]["file"], "bob.py");
    assert!(ada["explanation"]["stderr"].to_string().contains(r#"File \"lib/rules.py\""#), "{ada:#}");
    assert!(cy["message"].as_str().unwrap().starts_with("cy: holds no"), "{cy}");
}

#[test]
fn feedback_is_laid_out_for_moodle_whatever_the_names() {
    let workdir = teachers_workdir();
    let mut class = grade(&workdir, SEED).exits(0).json();
    let students = [("Zoë van_Dyk", Some("17")), ("../../up", Some("../8")), ("a/b", None), ("AB", None), ("..", None)];
    let students = students.map(|(name, id)| {
        let mut student = class["submissions"][0].clone();
        (student["name"], student["id"]) = (name.into(), id.into());
        student
    });
    class["submissions"] = students.into();
    workdir.write("class.json", class.to_string());
    workdir.run("report --format feedback --out pages.zip class.json").exits(0);

    let mut zip = ZipArchive::new(File::open(workdir.path("pages.zip")).unwrap()).unwrap();
    zip.extract(workdir.path("pages")).unwrap();
    let folders = ["student", "up (8)", "AB", "Zoë van_Dyk (17)", "ab (2)"];
    assert_eq!(zip.len(), folders.len());
    let pages = folders.map(|folder| workdir.read(&format!("pages/{folder}/feedback.html")));
    assert_eq!(pages.map(|page| page.contains("Dyk")), [false, false, false, true, false]);
}

#[test]
fn a_handout_runs_as_its_statement_says() {
    for game in ["word", "boggle", "24"] {
        let workdir = Workdir::new();
        workdir.run(&format!("init --game {game}")).exits(0);
        workdir.write("words.txt", "late\ntone\n");
        let assignment = workdir.read("referee.toml").replace("# hidden", "hidden").replace("# dict", "dict");
        workdir.write("referee.toml", assignment.replace("# main", "main"));
        workdir.run("export --format handout handout").exits(0);

        let statement = workdir.read("handout/README.md");
        assert!(statement.contains(&format!("\n< GAME {game} 1\n")) && statement.contains("\n> GUESS "), "{statement}");
        assert!(statement.contains("| hidden |") && !statement.contains(['\\', '{', '$', '@']), "{statement}");
        if has_tool("g++") {
            let command = statement.lines().find_map(|line| line.strip_prefix("referee ")).unwrap();
            let ran = workdir.command(&format!("--json {command}")).current_dir(workdir.path("handout")).output();
            let run = Ran::from(ran.unwrap()).exits(1).json();
            assert!(run["verdict"] == "PA" && run["entry"] == "solver.cpp", "{run}");
            assert_eq!(run["max_score"], if game == "boggle" { 60.0 } else { 40.0 });
        }
    }
}

#[test]
fn a_handout_writes_points_with_decimals_as_numbers() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = '24'\n[[part]]\nname = '1.50'\npoints = 7.5");
    workdir.run("export --format handout handout").exits(0);
    assert!(workdir.read("handout/referee.toml").ends_with("name = \"1.50\"\npoints = 7.5\n"));
}

#[test]
fn an_assignment_that_cannot_be_handed_out_is_refused() {
    let workdir = teachers_workdir();
    workdir.write("course/words.txt", "other\n");
    let refusals = [
        (
            "handout",
            ASSIGNMENT.replace("points = 30", "points = 30\nhidden = true"),
            "no part of the game boggle is public",
        ),
        ("gradescope", ASSIGNMENT.replace("private/rare.txt", "words.txt"), "another file is named words.txt too"),
        ("gradescope", "interactor = 'true'\nconvention = 'kattis'".into(), "add a [[part]] with `points`"),
        ("gradescope", ASSIGNMENT.replace("hidden = true", ""), "the cases of the part secret never change"),
        ("handout", ASSIGNMENT.replace("hidden = true", ""), "the cases of the part secret never change"),
        ("handout", ASSIGNMENT.to_owned() + "[languages.python]\nrun = '/opt/pypy {main}'", "names /opt/pypy"),
        ("handout --case open", ASSIGNMENT.into(), "--case goes with --format kattis"),
    ];
    for (format, assignment, cause) in refusals {
        workdir.write("course/referee.toml", assignment);
        workdir.run(&format!("export --problem course --format {format} out")).refuses(cause);
        assert!(!workdir.path("out").exists());
    }
}
