//! What `referee play` has in every game: its commands, and line editing at a terminal.

use std::fs::File;

use crate::common::{REFEREE, Ran, Workdir, eventually, has_tool};

const GAMES: [(&str, &str); 3] = [
    ("word --words quit,help --secrets help", "I say how many letters"),
    ("boggle --words quit,help --board quit/help", "Find words of 4+ letters"),
    ("24 --hand 3,3,8,8", "using each card once"),
];

fn play(options: &str, typed: &str) -> String {
    let workdir = Workdir::new();
    let keyboard = File::open(workdir.write("typed", typed)).unwrap();
    Ran::from(workdir.command(&format!("play {options}")).stdin(keyboard).output().unwrap()).exits(0).stdout
}

#[test]
fn the_commands_of_the_banner_work_in_every_game() {
    for (options, rules) in GAMES {
        let screen = play(options, ":HELP\n:Exit\n:quit\nunread\n");
        assert!(screen.starts_with("Type :help for the rules, and :quit or Ctrl-D to leave.\n"), "{screen}");
        assert_eq!(screen.matches(rules).count(), 2, "{screen}");
        assert!(screen.contains("\":Exit\" is not a command"), "{screen}");
        assert!(!screen.contains("unread") && !screen.contains("Play again?"), "{screen}");
    }
}

#[test]
fn quit_and_help_are_guesses() {
    assert!(play(GAMES[0].0, "quit\nhelp\n").contains("You found \"help\" in 2"));
    assert!(play(GAMES[1].0, "quit\nhelp\n").contains("You have 2 words"));
}

#[test]
fn errors_quote_what_was_typed() {
    let screen = play(GAMES[2].0, "exit\n3 × × 8♠ = 24\n[3+3\n");
    for error in [
        r#""exit" is not an expression: expected a card or "(" at "exit""#,
        r#""3 × × 8♠ = 24" is not an expression: expected a card or "(" at "× 8♠""#,
        r#""[3+3" is not an expression: expected ")" or one of + - * / at the end"#,
    ] {
        assert!(screen.contains(error), "{error}\n{screen}");
    }
    assert!(play(GAMES[1].0, "ZeBra\n").contains("\nZeBra: "));
}

/// A tmux server of the test's own.
struct Terminal(Workdir);

impl Terminal {
    fn tmux(&self, arguments: &[&str]) -> String {
        let mut command = self.0.program("tmux");
        command.args(["-f", "/dev/null", "-S"]).arg(self.0.path("socket")).args(arguments);
        Ran::from(command.output().unwrap()).stdout
    }

    fn shows(&self, text: &str) {
        eventually(text, || self.tmux(&["capture-pane", "-p"]).contains(text));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn arrow_keys_edit_a_line_and_recall_the_last() {
    if !has_tool("tmux") {
        return;
    }
    let terminal = Terminal(Workdir::new());
    let script = terminal.0.script("play", &format!("'{REFEREE}' play 24 --hand 3,3,8,8; echo status $?; read line"));
    terminal.tmux(&["new-session", "-d", "-x", "100", "-y", "50", script.to_str().unwrap()]);
    terminal.shows("24 =");
    terminal.tmux(&["send-keys", "8/(3+8/3)", "Enter"]);
    terminal.shows("not 24.\n24 =");
    terminal.tmux(&["send-keys", "Up", "Left", "Left", "Left", "Left", "BSpace", "-", "Enter"]);
    terminal.shows("You found every solution.\n\nPlay again?");
    terminal.tmux(&["send-keys", "C-c"]);
    terminal.shows("status 130");
}
