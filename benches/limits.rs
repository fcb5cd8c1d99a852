//! How soon input past a limit is refused, and how the cost grows below the limits.
//!
//!     cargo bench --bench limits [-- refusals|archives|problems|growth|class]
//!
//! Needs GNU time.

#[path = "limits/archives.rs"]
mod archives;
#[path = "limits/problems.rs"]
mod problems;
mod workdir;

use std::fs;

use anyhow::{Result, ensure};
use workdir::Workdir;

const MIB: usize = 1 << 20;
const PATIENT: &str = "--time-limit 1h --memory-limit 2G";
const TRANSCRIPT: &str = "referee transcript 1\ngame word\ncase 1\nseed 1\nmax-misses 9\nguesses any\n";

fn main() -> Result<()> {
    let workdir = Workdir::new()?;
    workdir.write("two.txt", "host\ndouble\n")?;
    println!("refusals: time and memory; work below the limits: the same, each with its ratio to a tenth of the work");
    workdir.run(&[
        ("refusals", refusals),
        ("archives", archives::refusals),
        ("problems", problems::refusals),
        ("growth", growth),
        ("class", archives::class),
    ])
}

/// The command must end with this status, and name the cause.
fn refuse(workdir: &Workdir, what: &str, arguments: &str, status: i32, cause: &str) -> Result<()> {
    let (time, mib) = workdir.time_and_memory(&format!("referee {arguments}"), status)?;
    let said = fs::read_to_string(workdir.path("stderr"))? + &fs::read_to_string(workdir.path("stdout"))?;
    ensure!(said.contains(cause), "{what}: {said}");
    println!("  {what:48} {:6.3} s {mib:5.0} MiB", time.as_secs_f64());
    Ok(())
}

/// The arguments name the content as `input`.
fn refuse_file(workdir: &Workdir, what: &str, content: &[u8], arguments: &str, cause: &str) -> Result<()> {
    workdir.write("input", content)?;
    refuse(workdir, what, arguments, 2, cause)
}

/// `prepare` gives the arguments for that much work.
fn grow(
    workdir: &Workdir,
    what: &str,
    most: usize,
    status: i32,
    prepare: &dyn Fn(usize) -> Result<String>,
) -> Result<()> {
    let measure = |size| workdir.time_and_memory(&format!("referee {}", prepare(size)?), status);
    let ((small_time, small_mib), (time, mib)) = (measure(most / 10)?, measure(most)?);
    let (time_ratio, memory_ratio) = (time.div_duration_f64(small_time), mib / small_mib);
    let seconds = time.as_secs_f64();
    println!("  {most:8} {what:40} {seconds:6.2} s {time_ratio:5.1}x {mib:6.0} MiB {memory_ratio:5.1}x");
    Ok(())
}

/// Distinct words in no order, each between `before` and a newline.
fn words(count: usize, letters: usize, before: &str) -> String {
    let word = |number: usize| {
        let bits = (number as u32).wrapping_mul(0x9e37_79b9) as usize;
        (0..letters).map(move |place| char::from(b'a' + ((bits >> (4 * (place % 8)) & 15) + place % 11) as u8))
    };
    (0..count).flat_map(|number| before.chars().chain(word(number)).chain(['\n'])).collect()
}

/// A binary lexicon of 2^60 words.
fn countless_words() -> Vec<u8> {
    let (last, ends_word) = (1 << 5, 1 << 6);
    let levels = (1..=60u32).flat_map(|level| [1, 2 | last].map(|edge| edge | (2 * level) << 8));
    let edges: Vec<u8> = levels.chain([3 | last | ends_word]).flat_map(u32::to_be_bytes).collect();
    [format!("DAWG:0:{}:", edges.len()).into_bytes(), edges].concat()
}

fn refusals(workdir: &Workdir) -> Result<()> {
    for (arguments, cause) in [
        ("--game word --dict /dev/zero true", "64 MiB"),
        ("--game boggle --dice /dev/zero true", "64 MiB"),
        ("solve boggle --boards /dev/zero", "64 MiB"),
        ("--game word --languages /dev/zero true", "1 MiB"),
        ("--problem /dev/zero true", "1 MiB"),
        ("report /dev/zero", "256 MiB"),
        ("replay /dev/zero", "too long"),
        ("--game word --rounds 1000000000000 true", "1000000"),
        ("--game word --cases 1000000000000 true", "1000000"),
        ("--game boggle --board abcdefghi/ true", "8x8"),
        ("--game 24 --cards 8 true", "2 to 7"),
    ] {
        refuse(workdir, arguments, arguments, 2, cause)?;
    }

    let (dictionary, boards) = ("--game boggle --dict input true", "solve boggle --boards input");
    refuse_file(
        workdir,
        "1,000,001 words of 64 letters",
        words(1_000_001, 64, "").as_bytes(),
        dictionary,
        "1000000 words",
    )?;
    refuse_file(workdir, "a lexicon of 2^60 words", &countless_words(), dictionary, "1000000 words")?;
    refuse_file(
        workdir,
        "64 MiB of empty lines as a dictionary",
        &b"\n".repeat(64 * MIB),
        dictionary,
        "4000000 lines",
    )?;
    refuse_file(
        workdir,
        "4,000,000 lines without a word",
        &b"     not a word\n".repeat(4_000_000),
        dictionary,
        "no words",
    )?;
    refuse_file(
        workdir,
        "20,001 words for --exact",
        words(20_001, 8, "").as_bytes(),
        "solve word --exact --dict input",
        "20000",
    )?;
    refuse_file(workdir, "4,000,001 boards", &b"abc/def/ghi/jkl\n".repeat(4_000_001), boards, "4000000 lines")?;

    let refuse_head = |what: &str, lines: String, cause: &str| {
        refuse_file(
            workdir,
            &format!("a transcript of {what}"),
            [TRANSCRIPT, &lines, "play\n"].concat().as_bytes(),
            "replay input",
            cause,
        )
    };
    refuse_head(
        "1,000,001 rounds",
        "dictionary scowl-20\n".to_owned() + &"secret our\n".repeat(1_000_001),
        "over 1000000",
    )?;
    refuse_head(
        "1,000,001 words",
        "dictionary 1000001\n".to_owned() + &words(1_000_001, 64, "words "),
        "over 1000000",
    )?;
    refuse_head("too many lines", "a b\nc d\ne f\ng h\n".repeat(1_000_000), "too much")?;
    refuse_head("too many bytes", format!("a {}\n", "b".repeat(300)).repeat(900_000), "too much")?;

    (0..=100_000).try_for_each(|number| workdir.write(&format!("many/{number}.in"), ""))?;
    refuse(workdir, "100,001 tests", "--interactor /bin/true --convention kattis --tests many true", 2, "100000")?;
    refuse(workdir, "a program of 100,001 files", "--game word many", 2, "10000")?;
    refuse(workdir, "100,001 submissions", "grade --game word --out out many", 2, "100000")?;
    fs::remove_file(workdir.path("many/0.in"))?;
    refuse(workdir, "100,000 submissions x 11 cases", "grade --game word --cases 11 --out out many", 2, "1000000")?;

    workdir.write("deep", format!("GUESS {}\n", "(".repeat(60_000)))?;
    refuse(workdir, "brackets 60,000 deep", "--game 24 --case 1 cat deep", 1, "64 deep")?;
    refuse(workdir, "an endless line", "--game word --case 1 cat /dev/zero", 1, "64 KiB")?;
    refuse(workdir, "endless comments", "--game word --case 1 yes '# candidates left: 12'", 1, "64 MiB")
}

fn growth(workdir: &Workdir) -> Result<()> {
    for (what, status, options) in [
        ("words, the reference", 0, "word --reference"),
        ("words, a solver stuck on the adversary", 1, "word --adversary yes GUESS host"),
        ("words, the reference in Boggle", 0, "boggle --case 1 --reference"),
    ] {
        grow(workdir, what, 1_000_000, status, &|count| {
            workdir.write("input", words(count, 12, ""))?;
            Ok(format!("{PATIENT} --dict input --game {options}"))
        })?;
    }
    for (game, most) in [("word", 1_000_000), ("boggle", 100_000), ("24", 100_000)] {
        let passing = |rounds| format!("--game {game} --case 1 --rounds {rounds} sh -c 'yes PASS | head -n {rounds}'");
        grow(workdir, &format!("rounds of {game}"), most, 1, &|rounds| Ok(passing(rounds)))?;
    }
    grow(workdir, "boards to solve", 1_000_000, 0, &|count| {
        workdir.write("input", words(count, 16, ""))?;
        Ok("solve boggle --boards input".into())
    })?;

    let word = format!("{PATIENT} --game word --dict two.txt --secrets double");
    grow(workdir, "moves, with a transcript", 5_000_000, 1, &|moves| {
        Ok(format!("{word} --max-misses {moves} --transcript kept{moves} yes GUESS host"))
    })?;
    grow(workdir, "moves to replay", 5_000_000, 1, &|moves| Ok(format!("replay kept{moves}/1.txt")))?;

    let run = |cases| format!("{word} --json --cases {cases} echo GUESS host");
    grow(workdir, "cases", 10_000, 1, &|cases| Ok(run(cases)))?;
    for cases in [1000, 10_000] {
        workdir.time(&format!("referee {}", run(cases)), 1)?;
        fs::rename(workdir.path("stdout"), workdir.path(&format!("{cases}.json")))?;
    }
    for format in ["text", "json", "csv", "junit", "gradescope", "html"] {
        let report = |cases| Ok(format!("report --format {format} {cases}.json"));
        grow(workdir, &format!("cases to report as {format}"), 10_000, 0, &report)?;
    }
    Ok(())
}
