//! Makes what Polygon's standard package leaves out, as Polygon does: a generator writes each input, and the answer is
//! what the interactor writes to OUTPUT while it plays the main solution.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::groups::numbered;
use super::xml::{Manifest, Test, Testset};
use super::{MANIFEST, source, testset};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::progress;
use crate::base::text::{self, counted, excerpt, shown_path};
use crate::build::archive::plain_path;
use crate::build::{Builder, KeptResults, Program};
use crate::problem::package::programs::{self, last_line};
use crate::problem::package::snapshot::Snapshot;
use crate::process::bounded::{Streams, run_tool};
use crate::process::{Child, Exit, Launch, Launcher, Limits, NativeTree, Role, StopReason};

/// Raise it when the same package would give other tests than it did.
const CACHE_VERSION: &str = "polygon tests 1";
const TIME: Duration = Duration::from_secs(60);
const LIMITS: Limits = Limits { cpu: TIME, wall: TIME, memory_kib: 2 << 20 };
const MAX_TOTAL_SIZE: u64 = 4096 * text::MIB;
const PRINTED: &str = ".stdout";
/// testlib's exit statuses for "ok" and for points.
const INTERACTOR_ACCEPTS: [i32; 2] = [0, 7];

/// One test's files, by their paths in the package.
struct TestFiles<'a> {
    number: usize,
    listed: &'a Test,
    input: PathBuf,
    answer: Option<PathBuf>,
}

struct Generating<'a> {
    root: &'a Path,
    manifest: &'a Manifest,
    builder: &'a Builder,
    /// Holds a folder for each run of a program.
    scratch: &'a Path,
    programs: HashMap<PathBuf, Program>,
    /// The folder of each command that has written its tests as files.
    finished: HashMap<&'a str, PathBuf>,
    launchers: [Launcher; 2],
}

/// Gives a folder with every input and answer, or nothing if the package lacks none that can be made.
pub fn generated_tests(root: &Path, builder: &Builder) -> Result<Option<PathBuf>> {
    let manifest = Manifest::read(root)?;
    let testset = testset(&manifest).context(MANIFEST)?;
    let tests = test_files(testset).context(MANIFEST)?;
    let main = manifest.assets.solutions.items.iter().find(|solution| solution.tag == "main");
    let main = main.and_then(|main| source(root, main).ok());
    let lacks = |file: &PathBuf| !root.join(file).is_file();
    let lacks_input = tests.iter().any(|test| lacks(&test.input) && test.listed.command.is_some());
    let lacks_answer = main.is_some() && tests.iter().any(|test| test.answer.as_ref().is_some_and(lacks));
    if !lacks_input && !lacks_answer {
        return Ok(None);
    }
    let mut package = Snapshot::default();
    package.add(Path::new(""), root, &[])?;
    let generate = |kept: &Path| {
        log::info!("generating {}; they are kept until the package changes", counted(tests.len(), "test"));
        let keeper = Launcher::new()?;
        let scratch = keeper.scratch()?;
        let mut generating = Generating {
            root,
            manifest: &manifest,
            builder,
            scratch: scratch.path(),
            programs: HashMap::new(),
            finished: HashMap::new(),
            launchers: [Launcher::new()?, Launcher::new()?],
        };
        let mut size = 0;
        progress::show(Some("tests"), tests.len(), |advance| {
            tests.iter().try_for_each(|test| {
                size += generating.make(test, main.as_deref(), kept).context(format!("test {}", test.number))?;
                ensure!(size <= MAX_TOTAL_SIZE, "its tests are over the limit of {} MiB", MAX_TOTAL_SIZE / text::MIB);
                advance();
                Ok(())
            })
        })
    };
    KeptResults::open()?.folder(&package.digest(CACHE_VERSION)?, generate).map(Some)
}

fn test_files(testset: &Testset) -> Result<Vec<TestFiles<'_>>> {
    static UNLISTED: Test = Test { is_sample: false, command: None, from_file: None, group: None, points: None };
    let listed = testset.tests.items.iter().chain(std::iter::repeat(&UNLISTED));
    let files = |(number, listed)| -> Result<_> {
        // Whatever the pattern says, a file is written only below the folder of tests.
        let path = |pattern: &String| numbered(pattern, number).map(|(file, _)| plain_path(&file));
        let answer = testset.answer_path_pattern.as_ref().map(path).transpose()?;
        Ok(TestFiles { number, listed, input: path(&testset.input_path_pattern)?, answer })
    };
    (1..=testset.count()?).zip(listed).map(files).collect()
}

impl<'a> Generating<'a> {
    /// Copies or generates one test below `kept`, and gives its size.
    fn make(&mut self, test: &TestFiles<'a>, main: Option<&Path>, kept: &Path) -> Result<u64> {
        let (root, input) = (self.root, kept.join(&test.input));
        let own = |file: &Path| Some(root.join(file)).filter(|file| file.is_file());
        let mut size = keep(&own(&test.input).map_or_else(|| self.input(test), Ok)?, &input)?;
        if let Some(answer) = &test.answer {
            let made = own(answer).map(Ok).or_else(|| Some(self.answer(&input, main?, test.number)));
            size += made.map_or(Ok(0), |made| keep(&made?, &kept.join(answer)))?;
        }
        Ok(size)
    }

    fn input(&mut self, test: &TestFiles<'a>) -> Result<PathBuf> {
        let command = test.listed.command.as_deref();
        let command = command.with_context(|| format!("the package lacks {}", shown_path(&test.input)))?;
        let Some(file) = &test.listed.from_file else {
            return Ok(self.run_generator(command, test.number)?.join(PRINTED));
        };
        if !self.finished.contains_key(command) {
            let folder = self.run_generator(command, test.number)?;
            self.finished.insert(command, folder);
        }
        let made = self.finished[command].join(plain_path(file));
        ensure!(made.is_file(), "`{}` made no file {}", excerpt(command), excerpt(file));
        Ok(made)
    }

    /// Runs a generator, and returns the folder that it ran in. Its stdout is in the file [`PRINTED`] there.
    fn run_generator(&mut self, command: &str, number: usize) -> Result<PathBuf> {
        let words = shell_words::split(command).unwrap_or_default();
        let (name, arguments) = words.split_first().with_context(|| format!("cannot read `{}`", excerpt(command)))?;
        let is_named = |path: &Path| path.file_stem().is_some_and(|stem| *stem == **name) || path.ends_with(name);
        let executables = &self.manifest.files.executables.items;
        let asset = executables.iter().find(|asset| is_named(Path::new(&asset.source.path)));
        let asset = asset.with_context(|| format!("`<executables>` has no generator `{}`", excerpt(name)))?;
        let folder = self.scratch.join(format!("input-{number}"));
        let launch = self.launch(&source(self.root, asset)?, arguments.iter().map(Into::into).collect(), &folder)?;
        let printed = File::options().read(true).write(true).create_new(true).open(folder.join(PRINTED))?;
        let finished = run_tool(&mut self.launchers[0], launch, Streams::ToFile(&printed))?;
        if !finished.succeeded() {
            let failure = finished.excess.unwrap_or_else(|| finished.exit.to_string());
            bail!("`{}` {failure}\n{}", excerpt(command), last_line(&finished.stderr));
        }
        Ok(folder)
    }

    fn answer(&mut self, input: &Path, main: &Path, number: usize) -> Result<PathBuf> {
        let folder = self.scratch.join(format!("answer-{number}"));
        let (interactor, output) = (source(self.root, super::interactor(self.manifest)?)?, folder.join("output"));
        let interactor = self.launch(&interactor, vec![input.into(), output.clone().into()], &folder)?;
        let solution = self.launch(main, Vec::new(), &folder.join("solution"))?;
        fs::write(&output, "")?;
        let [one, other] = &mut self.launchers;
        let mut interactor = Child::start(one, interactor)?;
        let mut solution = [Box::new(Child::start(other, solution)?)];
        let (mut bytes, mut excess) = (Vec::new(), None);
        while excess.is_none() && !interactor.has_ended() {
            interactor.wait_with(&mut solution, &mut [])?;
            relay(&mut interactor, &mut solution[0], &mut bytes);
            relay(&mut solution[0], &mut interactor, &mut bytes);
            // Each side waits for the other most of the time, which alone is no deadlock.
            excess = interactor.check()?.filter(|&stop| stop != StopReason::Deadlock).or(solution[0].check_usage()?);
        }
        solution[0].end(None)?;
        let outcome = interactor.end(excess)?;
        let failure = match (outcome.stop, outcome.exit) {
            (None, Exit::Code(status)) if INTERACTOR_ACCEPTS.contains(&status) => return Ok(output),
            (None, exit) => exit.to_string(),
            (Some(_), _) => "went over its limit of time, memory or output".to_owned(),
        };
        bail!(
            "to make the answer, the interactor played the main solution, and {failure}\n{}",
            last_line(interactor.stderr())
        )
    }

    /// Builds the program if that has not been done, and makes the folder that it runs in.
    fn launch(&mut self, source: &Path, arguments: Vec<OsString>, folder: &Path) -> Result<Launch> {
        if !self.programs.contains_key(source) {
            let name = shown_path(source.strip_prefix(self.root).unwrap_or(source));
            self.programs.insert(source.into(), programs::prepare(&[source.into()], self.builder).context(name)?);
        }
        fs::create_dir_all(folder)?;
        let argv = [self.programs[source].argv(LIMITS.memory_kib), arguments].concat();
        Ok(Launch {
            role: Role::Judge,
            argv,
            env: Vec::new(),
            directory: Some(folder.into()),
            limits: LIMITS,
            sandbox: None,
        })
    }
}

fn keep(file: &Path, target: &Path) -> Result<u64> {
    crate::base::files::make_parent(target)?;
    Ok(fs::copy(file, target)?)
}

fn relay(from: &mut Child<NativeTree>, to: &mut Child<NativeTree>, bytes: &mut Vec<u8>) {
    from.take_output(bytes);
    to.send(bytes);
    if from.has_closed_output() {
        to.close_input();
    }
}
