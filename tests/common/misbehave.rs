//! The contestant with a fault of one's choice, on the game that it expects.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use super::{REFEREE, Workdir, eventually, project_file};

pub const GAME: &str = "--game word --dict words.txt --secrets double,our";

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| compile("misbehave"));

fn compile(name: &str) -> PathBuf {
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    // Under a name of its own at first, as other test programs may be running the last one.
    let fresh = program.with_extension(std::process::id().to_string());
    let mut compiler = Command::new("cc");
    compiler.args(["-O0", "-pthread", "-o"]).arg(&fresh).arg(project_file(&format!("tests/programs/{name}.c")));
    assert!(compiler.status().unwrap().success());
    std::fs::rename(fresh, &program).unwrap();
    program
}

impl Workdir {
    /// Holds `words.txt` and `./misbehave`.
    pub fn with_misbehave() -> Self {
        let workdir = Self::new();
        workdir.write("words.txt", "host\nhour\nour\nbook\ndouble\ncopy\n");
        std::fs::copy(&*PROGRAM, workdir.path("misbehave")).unwrap();
        workdir
    }

    /// Also holds `./either_judge`.
    #[cfg(target_os = "linux")]
    pub fn with_either_judge() -> Self {
        static JUDGE: LazyLock<PathBuf> = LazyLock::new(|| compile("either_judge"));
        let workdir = Self::with_misbehave();
        std::fs::copy(&*JUDGE, workdir.path("either_judge")).unwrap();
        workdir
    }

    /// The only case of a run of `./misbehave`.
    #[track_caller]
    pub fn judge(&self, options: &str, mode: &str) -> Value {
        self.run(&format!("{GAME} --json {options} ./misbehave {mode}")).json()["cases"][0].take()
    }

    /// The referee as a user who is not root, whoever runs the test.
    pub fn unprivileged(&self, arguments: &str) -> Command {
        use std::os::unix::process::CommandExt;
        if !rustix::process::geteuid().is_root() {
            return self.command(arguments);
        }
        assert!(
            self.program("sh")
                .args(["-c", "cp \"$0\" ../referee && chmod -R a+rwX ..", REFEREE])
                .status()
                .unwrap()
                .success()
        );
        let mut command = self.program(self.path("../referee"));
        command.args(shell_words::split(arguments).unwrap()).uid(65534).gid(65534);
        command.env("XDG_CACHE_HOME", self.path("../cache")).env("PATH", "/usr/local/bin:/usr/bin:/bin");
        command
    }

    /// The processes that have written their ids to `pids`.
    pub fn noted_processes(&self) -> Vec<u32> {
        let pids = std::fs::read_to_string(self.path("pids")).unwrap_or_default();
        pids.lines().map(|pid| pid.parse().unwrap()).collect()
    }

    /// Whether they are all dead, and no scratch folder is left.
    pub fn is_tidy(&self) -> bool {
        // A zombie, which waits for init, is dead too.
        let is_dead = |&pid: &u32| matches!(state_of(pid), None | Some('Z' | 'X'));
        self.noted_processes().iter().all(is_dead) && self.temporary().read_dir().unwrap().count() == 0
    }

    pub fn wait_for_processes(&self, count: usize) {
        eventually("the contestant starts", || self.noted_processes().len() >= count);
    }
}

/// The letter by which `ps` shows a process's state, if there is such a process.
pub fn state_of(pid: u32) -> Option<char> {
    if cfg!(target_os = "linux") {
        return std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.rsplit_once(") ")?.1.chars().next();
    }
    let listed = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap();
    listed.stdout.trim_ascii().first().map(|&letter| letter.into())
}

#[track_caller]
pub fn assert_case(case: &Value, verdict: &str, message: &str) {
    assert!(
        case["verdict"] == verdict && case["message"].as_str().unwrap().contains(message),
        "expected {verdict} {message:?}: {case}"
    );
}

/// Only ever for a process that the test started.
pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}
