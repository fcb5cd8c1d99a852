//! Saves real runs to report on.

use serde_json::Value;

use crate::common::Workdir;

pub const WORD: &str = "--game word --dict words.txt --secrets double,our";

pub fn workdir_with_words() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("words.txt", "host\ndouble\nour\nbook\nbooks\nslate\n");
    workdir
}

impl Workdir {
    #[track_caller]
    pub fn report(&self, arguments: &str) -> String {
        self.run(&format!("report {arguments}")).exits(0).stdout
    }

    /// Plays a contestant that sends `moves` whatever it is told, and saves the run as NAME.json.
    pub fn save(&self, name: &str, options: &str, moves: &str) -> Value {
        self.write("moves", moves);
        let mut run = self.run(&format!("{options} --json -- sh -c 'cat moves; cat >/dev/null'")).json();
        run["name"] = name.into();
        self.write(&format!("{name}.json"), run.to_string());
        run
    }

    /// Saves ada and bob, who tie, cy, who gives up, and dee, who breaks the protocol.
    pub fn save_class(&self) -> &'static str {
        for (name, moves) in [
            ("ada", "GUESS double\nGUESS our\n"),
            ("bob", "GUESS double\nGUESS our\n"),
            ("cy", "GUESS double\nPASS\n"),
            ("dee", "GUESS host\ncandidates left: 12\n"),
        ] {
            self.save(name, WORD, moves);
        }
        "dee.json bob.json cy.json ada.json"
    }
}
