//! Runs the commands that the README and the manual show, and checks their links.

use std::fs;
use std::path::PathBuf;

use crate::common::{REFEREE, Ran, Workdir, has_tool, project_file};

fn pages() -> Vec<PathBuf> {
    let manual = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    manual.chain(["README.md", "protocol.md"].map(project_file)).collect()
}

/// The fenced blocks of one kind.
fn blocks<'a>(page: &'a str, kind: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n')).collect()
}

/// A folder with the files that the commands take for granted.
fn readers_workdir() -> Workdir {
    let workdir = Workdir::new();
    let sample = |name: &str| fs::read_to_string(project_file("samples").join(name)).unwrap();
    fs::create_dir(workdir.path("../bin")).unwrap();
    std::os::unix::fs::symlink(REFEREE, workdir.path("../bin/referee")).unwrap();
    workdir.write("solver.cpp", sample("cpp/word.cpp"));
    workdir.write("lazy.py", "import sys\nprint('GUESS host')\nsys.stdin.read()\n");
    workdir.write("submissions/textbook.c", sample("c/word.c"));
    workdir.write("submissions/broken.c", "int main( {");
    let upload = ("A Student_17_assignsubmission_file/twenty_four.cpp".into(), sample("cpp/twenty_four.cpp").into());
    workdir.write("submissions.zip", crate::common::course::zipped(&[upload]));
    workdir.write("roster.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 17,A Student,,20.00\n");
    workdir
}

fn run(workdir: &Workdir, script: &str) -> Ran {
    let path =
        format!("{}:{}", workdir.path("../bin").display(), crate::common::search_path::SEARCH_PATH.to_str().unwrap());
    let script = script.replace("cargo run --release --", "referee");
    // Building, installing and testing is what has brought us here.
    let script: Vec<&str> = script.lines().filter(|line| !line.starts_with("cargo ")).collect();
    let slurm = [("SEED", "1"), ("SLURM_ARRAY_TASK_ID", "1"), ("SLURM_CPUS_PER_TASK", "1")];
    workdir.program("bash").args(["-ec", &script.join("\n")]).env("PATH", path).envs(slurm).output().unwrap().into()
}

/// Times and sizes differ from run to run, and with them the widths of columns.
fn without_measurements(output: &str) -> Vec<Vec<&str>> {
    let lines = output
        .lines()
        .filter(|line| !line.starts_with("time: "))
        .map(|line| line.split_whitespace().collect::<Vec<_>>());
    lines.map(|words| if words.last() == Some(&"MiB") { words[..words.len() - 4].to_vec() } else { words }).collect()
}

#[test]
fn the_commands_shown_work_and_print_what_is_shown() {
    if !["bash", "g++", "python3", "parallel", "jq"].into_iter().all(has_tool) || !crate::common::has_sandbox() {
        return;
    }
    let mut count = 0;
    for path in pages() {
        let (page, workdir) = (fs::read_to_string(&path).unwrap(), readers_workdir());
        assert!(!page.contains("\n    referee "), "{}: only fenced commands are run", path.display());
        for script in blocks(&page, "sh") {
            let ran = run(&workdir, script);
            assert_eq!(ran.status, Some(0), "{}:\n{script}\n{}{}", path.display(), ran.stdout, ran.stderr);
            count += 1;
        }
        for example in blocks(&page, "console").iter().flat_map(|block| block.split("$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap();
            let ran = run(&workdir, command);
            assert_eq!(
                without_measurements(ran.stdout.trim()),
                without_measurements(shown.trim()),
                "{command}\n{}",
                ran.stderr
            );
        }
    }
    assert!(count > 10, "only {count} blocks were found");
}

/// The anchors of a page's headings, as GitHub makes them.
fn anchors(page: &str) -> Vec<String> {
    let lines = page.split("```").step_by(2).flat_map(str::lines);
    let headings = lines.filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter);
    headings.map(|heading| heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")).collect()
}

#[test]
fn links_lead_to_files_and_headings() {
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|heading| heading == anchor);
            assert!(anchor.is_empty() || has_anchor(), "{}: {link}", path.display());
        }
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = fs::read_to_string(project_file("README.md")).unwrap();
    for path in pages().iter().filter(|path| !path.ends_with("README.md")) {
        let link = format!("{})", path.file_name().unwrap().display());
        assert!(readme.contains(&link), "{}", path.display());
    }
}
