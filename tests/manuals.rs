//! Shell completions and man pages.

mod common;

use common::{Desk, Ran, has_tool};

#[test]
fn every_shell_is_told_the_options_of_subcommands() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = Desk::new().run(&format!("completions {shell}")).exits(0).stdout;
        for option in ["interactor", "scoring", "exact"] {
            assert!(script.contains(option), "{shell} lacks --{option}");
        }
    }
    Desk::new().run("completions cmd").refuses("possible values");
}

#[test]
fn bash_completes_with_the_script() {
    let desk = Desk::new();
    desk.write("script", desk.run("completions bash").stdout);
    let typed = [("--game b", "boggle\n"), ("expo", "export\n"), ("export --sc", "--scoring\n")];
    for (words, completion) in typed.into_iter().filter(|_| has_tool("bash")) {
        let ask = format!(
            ". ./script; COMP_WORDS=(referee {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _referee referee ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[@]}}"
        );
        assert_eq!(Ran::from(desk.program("bash").args(["-c", &ask]).output().unwrap()).stdout, completion);
    }
}

#[test]
fn there_is_a_man_page_for_every_command() {
    let desk = Desk::new();
    let page = desk.run("man").exits(0).stdout;
    for part in [".TH referee 1", r"\-\-time\-limit", r"referee\-export(1)", "Exit status"] {
        assert!(page.contains(part), "{part}: {page}");
    }
    desk.run("man --out man/man1").exits(0);
    assert!(desk.read("man/man1/referee-export.1").contains(r"\-\-scoring"));
    assert!(desk.read("man/man1/referee-solve-word.1").contains(r"\-\-exact"));
    desk.run("man --out man/man1/referee.1").refuses("cannot write to man/man1/referee.1");
}
