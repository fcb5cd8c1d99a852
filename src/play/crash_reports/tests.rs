use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const PYTHON: &str = r#"Traceback (most recent call last):
  File "/tmp/referee-x/src/word.py", line 5, in <module>
    main()
  File "/tmp/referee-x/src/word.py", line 3, in main
    json.loads("x")
    ^^^^^^^^^^^^^^^
  File "/usr/lib/python3.11/json/__init__.py", line 346, in loads
    return _default_decoder.decode(s)
ValueError: no JSON
"#;
const JAVA: &str = "Exception in thread \"main\" java.lang.RuntimeException: wrapped
\tat a.Word.main(Word.java:3)
Caused by: java.lang.NumberFormatException: x
\tat java.base/java.lang.Integer.parseInt(Integer.java:668)
\tat a.Word$Round.play(Word.java:9)
\t... 1 more
";
const GO: &str = "panic: runtime error: index out of range [3] with length 0

goroutine 1 [running]:
strings.Repeat({0x1, 0x1}, 0x1)
\t/usr/lib/go/src/strings/strings.go:538 +0x5c5
main.(*Round).play(...)
\t/tmp/referee-x/src/word.go:4
main.main()
\t/tmp/referee-x/src/word.go:5 +0x51
";
const NODE: &str = "node:fs:573
  return binding.open(
                 ^

Error: ENOENT
    at Object.openSync (node:fs:573:18)
    at async play (file:///tmp/referee-x/src/word.mjs:7:43) {
  errno: -2
}
";
const NODE_WITHOUT_STACK: &str = "/tmp/referee-x/src/word.js:2\nthrow \"lost\"\n^\nlost\n";
const RUST: &str = "thread 'main' (7) panicked at /rustc/abc/library/core/src/num.rs:9:1:
attempt to add with overflow
stack backtrace:
   0: __rustc::rust_begin_unwind
   1: core::iter::sum
             at /rustc/abc/library/core/src/num.rs:9:1
   2: program::round::play
             at /tmp/referee-x/src/src/main.rs:3:83
";
const PASCAL: &str = "Runtime error 201 at $0000000000401090\n  $0000000000401090  PLAY,  line 5 of word.pas\n";
const ADDRESS: &str = "==5==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60 at pc 0x56
WRITE of size 18 at 0x60 thread T0
    #0 0x7f in __interceptor_memcpy ../../src/libsanitizer/interceptors.inc:827
    #1 0x55 in Round::play(char const*, int) const my word.cpp:16:3
    #2 0x55 in _start (/x/program+0x2200)
SUMMARY: AddressSanitizer: heap-buffer-overflow
Shadow bytes around the buggy address:
Shadow byte legend:
";
const UNCAUGHT: &str = "terminate called after throwing an instance of 'std::invalid_argument'
  what():  stoi
==6==ERROR: AddressSanitizer: ABRT on unknown address 0x17de
    #0 0x7f in abort stdlib/abort.c:79
    #1 0x7f  (/lib/libstdc++.so.6+0x9d918)
    #2 0x55 in std::stoi(std::string const&) /usr/include/c++/12/bits/basic_string.h:3972
    #3 0x55 in main word.cpp:9
";
const UNDEFINED: &str = "word.c:13:20: runtime error: division by zero\n";
const ASSERTION: &str = "program: ./word.cpp:14: int play(int): Assertion `left > 0' failed.\n";

const SAMPLES: [(&str, &str); 11] = [
    (PYTHON, "word.py:3 main: ValueError: no JSON"),
    (JAVA, "Word.java:9 a.Word$Round.play: java.lang.NumberFormatException: x"),
    (GO, "word.go:4 (*Round).play: panic: runtime error: index out of range [3] with length 0"),
    (NODE, "word.mjs:7 play: Error: ENOENT"),
    (NODE_WITHOUT_STACK, "word.js:2 : lost"),
    (RUST, "src/main.rs:3 round::play: attempt to add with overflow"),
    (PASCAL, "word.pas:5 PLAY: runtime error 201: out of range"),
    (ADDRESS, "my word.cpp:16 Round::play: heap-buffer-overflow: WRITE of size 18"),
    (UNCAUGHT, "word.cpp:9 main: uncaught std::invalid_argument: stoi"),
    (UNDEFINED, "word.c:13 : division by zero"),
    (ASSERTION, "word.cpp:14 play: Assertion `left > 0' failed"),
];

#[test]
fn the_innermost_own_frame_is_found_after_any_debugging() {
    for (report, expected) in SAMPLES {
        for stderr in [report.to_owned(), "debug\n\n".repeat(50) + report, report.replace('\n', "\r\n")] {
            let Diagnosis { cause, place } = diagnose(stderr.as_bytes()).expect(report);
            let Place { file, line, function } = place.expect(report);
            assert_eq!(format!("{file}:{line} {function}: {cause}"), expected);
        }
    }
    assert_eq!(diagnose(b"guessing: 12\nerror: no word fits\n"), None);
}

#[test]
fn the_excerpt_keeps_the_report_and_not_the_legend() {
    let stderr = (1..=20).map(|number| format!("{number}\n")).collect::<String>() + ADDRESS;
    let report: Vec<&str> = ADDRESS.lines().collect();
    let expected = [&["1", "2", "3", "4", "...", "18", "19", "20"], &report[..4], &["..."]].concat();
    assert_eq!(excerpt(stderr.as_bytes(), true), expected);
}

#[test]
fn the_excerpt_keeps_what_a_program_wrote_after_a_trace() {
    for trace in [PYTHON, JAVA] {
        let shown = excerpt(format!("{trace}{}giving up\n", "debug\n".repeat(9)).as_bytes(), true);
        assert_eq!(shown[shown.len() - 5..], ["...", "debug", "debug", "debug", "giving up"]);
    }
}

#[test]
fn a_report_may_start_as_its_summary_does() {
    let diagnosis = diagnose(b"SUMMARY: ERROR: AddressSanitizer: SEGV on 0\n").unwrap();
    assert_eq!(diagnosis.cause, "bad memory access");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_mixture_of_reports_gives_short_and_safe_text(picks in prop::collection::vec((0..200usize, 0..160usize), 0..60)) {
        let all: Vec<&str> = SAMPLES.iter().flat_map(|(report, _)| report.lines()).chain(["\x1b[2J"]).collect();
        let pieces = picks.iter().map(|&(line, cut)| all[line % all.len()].bytes().take(cut).chain([b'\n']));
        let stderr: Vec<u8> = pieces.flatten().collect();
        let mut shown = excerpt(&stderr, true);
        prop_assert!(shown.len() < 50);
        shown.extend(diagnose(&stderr).map(|diagnosis| diagnosis.cause));
        prop_assert!(!shown.concat().contains(char::is_control));
    }
}
