//! The solvers of the stress run, and the verdict that each must get.

/// A mode of `misbehave.c`, its number, its verdict, and its weight among the cases. Modes that burn time are rare.
pub type Mode = (&'static str, u32, &'static str, u32);

pub const GAME_LIMITS: &str = "--time-limit 0.2s --wall-limit 1.5s --memory-limit 16M";
pub const AGAINST_GAME: [Mode; 21] = [
    ("fair", 0, "AC", 3000),
    ("win-and-exit", 0, "AC", 1500),
    ("close-stdout-without-newline", 0, "AC", 200),
    ("leave-children", 0, "AC", 200),
    ("read-while-sleeping", 40, "AC", 200),
    ("read-until-alarm", 40, "AC", 100),
    ("read-in-child-until-alarm", 0, "AC", 100),
    ("read-while-computing", 30, "AC", 10),
    ("memory-then-vfork", 10, "AC", 50),
    ("memory-then-workers", 10, "AC", 10),
    ("compute-in-turns", 0, "AC", 3),
    ("start-threads", 0, "AC", 100),
    ("no-flush", 0, "ILE", 900),
    ("bad-move-then-crash", 0, "PE", 800),
    ("bad-move-then-hang", 0, "WA", 200),
    ("quit", 0, "WA", 800),
    ("half-a-line-then-crash", 0, "RTE", 800),
    ("win-then-fail", 0, "RTE", 800),
    ("endless-line", 0, "OLE", 100),
    ("win-then-memory", 20, "MLE", 50),
    ("compute", 0, "TLE", 2),
];

/// Fifteen of its answers take longer than the wall limit.
pub const INTERACTOR: &str =
    "while read -r line; do case $line in '?') sleep 0.04; echo answer;; oops) exit 43;; esac; done; exit 42";
pub const INTERACTOR_LIMITS: &str = "--time-limit 0.1s --wall-limit 0.5s";
pub const AGAINST_INTERACTOR: [Mode; 6] = [
    ("win-and-exit", 0, "AC", 400),
    ("ask", 15, "AC", 20),
    ("no-flush", 0, "ILE", 175),
    ("bad-move-then-crash", 0, "WA", 200),
    ("half-a-line-then-crash", 0, "RTE", 200),
    ("flood-slowly", 0, "TLE", 5),
];

/// The same judge behind a stand-in. It starts the solver with a pipe for its output, and a FIFO for its input.
pub const TESTING_TOOL: &str = r#"fifo="${2%/*}/replies"; mkfifo "$fifo"
"$1" <"$fifo" | (while read -r line; do case $line in '?') sleep 0.04; echo answer;; oops|-9*) exit 1;; esac; done) >"$fifo""#;
pub const ATCODER_TESTER: &str = r#"./tool "$@" && echo 'Score = 1000000000' >&2 || echo 'Score = 0' >&2"#;
pub const CMS_MANAGER: &str = r#"exec 4>"$2" 3<"$1"
while read -r line <&3; do case $line in '?') sleep 0.04; echo answer >&4;; oops) echo 0; exit;; esac; done; echo 1"#;
/// A judge that waits for the solver's exit cannot reject before a crash, so that mode is left out.
pub const AGAINST_STAND_IN: [Mode; 4] = [
    ("win-and-exit", 0, "AC", 400),
    ("ask", 15, "AC", 20),
    ("no-flush", 0, "ILE", 175),
    ("half-a-line-then-crash", 0, "RTE", 200),
];

/// The modes that are played joined directly to `either_judge.c`.
pub const JOINED: [Mode; 10] = [
    ("fair", 0, "AC", 300),
    ("win-and-exit", 0, "AC", 200),
    ("close-stdout-without-newline", 0, "AC", 100),
    ("read-while-sleeping", 40, "AC", 50),
    ("ask", 15, "AC", 20),
    ("no-flush", 0, "ILE", 100),
    ("bad-move-then-crash", 0, "WA", 100),
    ("half-a-line-then-crash", 0, "RTE", 100),
    ("win-then-fail", 0, "RTE", 50),
    ("flood-slowly", 0, "TLE", 5),
];

/// A class that is graded in the sandbox.
pub struct Class {
    pub name: &'static str,
    pub options: String,
    /// Each submission gets one case for this many of the whole run.
    pub one_case_in: usize,
    pub submissions: Vec<Submission>,
}

pub struct Submission {
    pub name: String,
    pub file: String,
    pub source: String,
    pub verdict: &'static str,
}

impl Submission {
    fn new(name: &str, extension: &str, source: &str, verdict: &'static str) -> Self {
        Self { name: name.into(), file: format!("{name}.{extension}"), source: source.into(), verdict }
    }

    /// A C program with its arguments built in.
    fn with_arguments(program: &str, arguments: &str, verdict: &'static str) -> Self {
        let words: Vec<String> = arguments.split(' ').map(|word| format!("{word:?}")).collect();
        let main = format!(
            "int main(void) {{ char *words[] = {{\"\", {}, 0}}; play({}, words); return 0; }}",
            words.join(", "),
            words.len() + 1
        );
        let source = format!("#define main play\n{program}\n#undef main\n{main}\n");
        Self::new(&arguments.replace(' ', "-"), "c", &source, verdict)
    }
}

const ONE_WORD: &str = "--game word --dict only.txt --rounds 1";

const GARBAGE_IN_JAVA: &str = r#"class Garbage { public static void main(String[] arguments) {
    byte[][] live = new byte[640][];
    for (int i = 0; i < 4000; i++) live[i % live.length] = new byte[65536];
    System.out.println("GUESS only");
} }"#;
const WINNER_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"GUESS only\"); }";
pub const LANGUAGES: &str = "[sanitized]
extensions = ['sanitized']
build = 'gcc -fsanitize=address -o {out}/program -x c {main}'
run = '{out}/program'";
const RECURSION_IN_JAVASCRIPT: &str = "const f = n => n ? 1 + f(n - 1) : 0; f(100000); console.log('GUESS only');";

pub fn classes() -> [Class; 3] {
    let misbehave =
        |(mode, verdict)| Submission::with_arguments(include_str!("../programs/misbehave.c"), mode, verdict);
    let greedy = |(way, verdict)| Submission::with_arguments(include_str!("../programs/greedy.c"), way, verdict);
    let usual = [
        ("fair", "AC"),
        ("win-and-exit", "AC"),
        ("start-threads", "AC"),
        ("no-flush", "ILE"),
        ("bad-move-then-crash", "PE"),
        ("half-a-line-then-crash", "RTE"),
    ];
    let hoarding = [
        ("shared 20 50", "AC"),
        ("nothing 0 200", "AC"),
        ("nested 3000 100", "OLE"),
        ("ignored 2000 0", "TLE"),
        // Linux gives small pipes to a user who holds very many, and the program then runs out of descriptors.
        ("pipes 40 20000", "MLE or RTE"),
        ("sockets 40 20000", "MLE"),
        // Where the sandbox can refuse the call that drops the pages, the program gives up.
        ("dropped 64 20000", "MLE or RTE"),
        ("mapped 80 20000", "OLE"),
    ];
    [
        Class {
            name: "usual",
            options: format!("{} {GAME_LIMITS}", crate::common::misbehave::GAME),
            one_case_in: 200,
            submissions: usual.map(misbehave).into(),
        },
        Class {
            name: "hoarding",
            options: format!("{ONE_WORD} --time-limit 0.5s --wall-limit 30s --memory-limit 32M"),
            one_case_in: 20_000,
            submissions: hoarding.map(greedy).into(),
        },
        Class {
            name: "runtimes",
            options: format!("{ONE_WORD} --time-limit 10s --memory-limit 192M --languages languages.toml"),
            one_case_in: 20_000,
            submissions: vec![
                Submission::new("Garbage", "java", GARBAGE_IN_JAVA, "AC"),
                Submission::new("recursion", "js", RECURSION_IN_JAVASCRIPT, "AC"),
                Submission::new("checked", "sanitized", WINNER_IN_C, "AC"),
            ],
        },
    ]
}
