//! Help, shell completions and man pages.

use std::collections::BTreeSet;

use crate::common::{Ran, Workdir, has_tool};

/// What a terminal of 80 columns shows.
fn help(arguments: &str) -> String {
    Ran::from(Workdir::new().command(arguments).env("COLUMNS", "80").output().unwrap()).exits(0).stdout
}

/// The words before `-h` of every command, such as "solve word", each with its man page.
fn commands() -> Vec<(String, String)> {
    let workdir = Workdir::new();
    workdir.run("man --out man").exits(0);
    let files = std::fs::read_dir(workdir.path("man")).unwrap().map(|file| file.unwrap().file_name());
    let command = |file: std::ffi::OsString| {
        let file = file.to_str().unwrap();
        let words = file.trim_start_matches("referee").trim_end_matches(".1").replace('-', " ");
        (words.trim().to_owned(), workdir.read(&format!("man/{file}")).replace(r"\-", "-"))
    };
    files.map(command).collect()
}

fn options_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
    words.filter(|word| word.len() > 2 && word.starts_with("--")).collect()
}

#[test]
fn short_help_fits_one_screen_and_long_help_has_every_option() {
    let commands = commands();
    assert!(commands.len() > 15);
    for (command, man_page) in commands {
        let (short, long) = (help(&format!("{command} -h")), help(&format!("{command} --help")));
        assert!(short.lines().count() < 24, "no line is left for the prompt:\n{short}");
        assert!(short.lines().all(|line| line.chars().count() <= 80), "{short}");
        assert!(options_in(&short).is_subset(&options_in(&long)), "{short}");
        assert_eq!(options_in(&long), options_in(&man_page), "{command}");
        assert_eq!(help(&format!("help {command}")), long);
    }
}

#[test]
fn help_lists_every_command_under_those_who_use_it() {
    let (short, long) = (help("-h"), help("--help"));
    for (command, _) in commands().iter().filter(|(command, _)| !command.is_empty() && !command.contains(' ')) {
        let listed = short.split_once("Commands:").unwrap().1.split_once("\n\n").unwrap().0;
        assert!(listed.split([' ', ',', '\n']).any(|word| word == command), "{command}: {short}");
        assert_eq!(long.matches(&format!("\n  {command} ")).count(), 1 + usize::from(command == "export"), "{command}");
    }
    assert!(long.contains("Teachers:\n  init "), "{long}");
    assert!(long.contains("5s for boggle") && help("grade --help").contains("5s for boggle"));
    let bare = Workdir::new().command("").env("COLUMNS", "80").output().unwrap();
    assert_eq!(Ran::from(bare).exits(2).stderr, short);
}

#[test]
fn a_misspelt_or_misplaced_word_gets_a_hint() {
    let workdir = Workdir::new();
    workdir.write("a.py", "");
    workdir.run("chek --game word a.py").refuses("hint: did you mean `referee check`?");
    workdir.run("--game word check a.py").refuses("hint: a command comes before its options: `referee check ...`");
    workdir
        .run("a.py --game word")
        .refuses("hint: options go before the program; --game was taken as an argument of a.py");
    // A file of that name is a program, and the error is about something else.
    workdir.write("grader", "");
    assert!(!workdir.run("--game word --dict absent grader").exits(2).stderr.contains("hint"));
}

#[test]
fn every_shell_is_told_the_options_of_subcommands() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = Workdir::new().run(&format!("completions {shell}")).exits(0).stdout;
        for option in ["interactor", "scoring", "exact"] {
            assert!(script.contains(option), "{shell} lacks --{option}");
        }
    }
    Workdir::new().run("completions cmd").refuses("possible values");
}

#[test]
fn bash_completes_with_the_script() {
    let workdir = Workdir::new();
    workdir.write("script", workdir.run("completions bash").stdout);
    let typed = [("--game b", "boggle\n"), ("expo", "export\n"), ("export --scori", "--scoring\n")];
    for (words, completion) in typed.into_iter().filter(|_| has_tool("bash")) {
        let ask = format!(
            ". ./script; COMP_WORDS=(referee {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _referee referee ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[@]}}"
        );
        assert_eq!(Ran::from(workdir.program("bash").args(["-c", &ask]).output().unwrap()).stdout, completion);
    }
}

#[test]
fn there_is_a_man_page_for_every_command() {
    let workdir = Workdir::new();
    let page = workdir.run("man").exits(0).stdout;
    for part in [".TH referee 1", r"\-\-time\-limit", r"referee\-export(1)", "Exit status"] {
        assert!(page.contains(part), "{part}: {page}");
    }
    workdir.run("man --out man/man1").exits(0);
    assert!(workdir.read("man/man1/referee-export.1").contains(r"\-\-scoring"));
    assert!(workdir.read("man/man1/referee-solve-word.1").contains(r"\-\-exact"));
    workdir.run("man --out man/man1/referee.1").refuses("cannot make the folder man/man1/referee.1");
}
