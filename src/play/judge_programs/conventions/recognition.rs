//! Tells from a judge's behaviour which convention it follows, so that an error can suggest the right options.

use super::{Convention, KATTIS_ACCEPTS, KATTIS_REJECTS, atcoder, cms, testlib};
use crate::play::crash_reports;
use crate::play::judge_programs::JudgeOptions;
use crate::play::judge_programs::trial::Attempt;

/// A way of calling a judge: a convention, the placeholders and the number of processes.
pub type Call = (Convention, &'static [&'static str], usize);

pub const CODE_JAM_CALL: Call = (Convention::CodeJam, &[], 1);

/// The calls that contests use, in the order in which they are tried. Those that are easiest to recognise come first.
pub const USUAL_CALLS: &[Call] = &[
    (Convention::Kattis, &[], 1),
    // A tool whose `-f` is optional would also fit the next call, and then ignore the test.
    (Convention::Exit, &["-f", "{input}", "{solver}"], 1),
    (Convention::Exit, &["{solver}"], 1),
    (Convention::Cms, &[], 1),
    (Convention::Cms, &[], 2),
    (Convention::Testlib, &[], 1),
    (Convention::Exit, &["{input}", "{solver}"], 1),
    (Convention::Exit, &["{input}"], 1),
    CODE_JAM_CALL,
];

/// Whether a judge that was called with `options` behaved as if that is the call that it expects.
pub fn fits(options: &JudgeOptions, attempt: &Attempt) -> bool {
    let Attempt { status, traffic, printed, .. } = attempt;
    // A usage text or an error is no dialogue. "stdout: error" matches a line of stdout that starts with "error".
    let has_begun_dialogue =
        traffic.judge_has_written && !attempt.has_line_with("usage") && !attempt.has_line_with("stdout: error");
    match options.convention {
        Convention::Kattis => matches!(status, Some(KATTIS_ACCEPTS | KATTIS_REJECTS)),
        _ if options.starts_solver() => traffic.seats > 0,
        Convention::Cms => traffic.judge_has_written && cms::outcome(printed).is_ok(),
        Convention::Testlib => {
            let has_testlib_message = !printed.stderr.is_empty() && !testlib::looks_like_crash(&printed.stderr);
            let rejects_or_gives_points = matches!(status, Some(1 | 2 | 4 | 7 | 8));
            attempt.has_output || (has_begun_dialogue && rejects_or_gives_points && has_testlib_message)
        }
        Convention::CodeJam if !matches!(status, Some(0 | 1)) => false,
        Convention::CodeJam | Convention::Exit | Convention::AtCoder => {
            has_begun_dialogue && status.is_some() && crash_reports::diagnose(&printed.stderr).is_none()
        }
    }
}

/// Whether almost any judge that talks on stdout fits these options, so that their fit is no reason to doubt the user's.
pub fn fits_most_judges(options: &JudgeOptions) -> bool {
    match options.convention {
        Convention::Exit | Convention::CodeJam => !options.starts_solver(),
        Convention::Kattis | Convention::Testlib | Convention::AtCoder | Convention::Cms => false,
    }
}

/// The options to suggest for a judge that fitted `options`. An AtCoder tester is called like any tool that starts the
/// solver, and is known only by the score that it prints.
pub fn to_suggest(mut options: JudgeOptions, attempt: &Attempt) -> JudgeOptions {
    if options.starts_solver() && atcoder::written_score(&attempt.printed.stderr).is_some() {
        options.convention = Convention::AtCoder;
        // That convention adds `{solver}` by itself.
        if options.template.len() == 1 {
            options.template.clear();
        }
    }
    options
}
