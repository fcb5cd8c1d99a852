//! The sample game of `docs/your-own-game.md`.

use crate::common::{Workdir, has_tool, project_file};

#[test]
fn halving_beats_counting_and_a_malformed_guess_is_rejected() {
    if !has_tool("python3") {
        return;
    }
    let (workdir, game) = (Workdir::new(), project_file("examples/guess-the-number"));
    let game = shell_words::quote(game.to_str().unwrap());
    let run = |solver: &str| workdir.run(&format!("--problem {game} --cases 3 --json {solver}")).json();
    let (halving, counting) = (run(&format!("{game}/halving.py")), run(&format!("{game}/counting.py")));
    assert_eq!((&halving["verdict"], &counting["verdict"]), (&"AC".into(), &"AC".into()));
    assert!(halving["score"].as_f64().unwrap() <= 10.0 && counting["score"].as_f64().unwrap() > 10.0);
    for solver in ["true", "echo many", r"printf '\377\n'"] {
        assert_eq!(run(solver)["cases"][0]["message"], "guess 1: expected a number", "{solver}");
    }
}
