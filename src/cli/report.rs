//! `referee report`: writes stored results in any format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::{EnumMessage, VariantArray};

use super::{Status, output, written_reports};
use crate::base::error::{Result, ensure};
use crate::base::outputs::{Kind, Outputs};
use crate::base::text::{counted, shown_path};
use crate::base::{choice, files};
use crate::course::decisions::{self, Decisions};
use crate::course::gradebook::{self, Roster};
use crate::course::{changed_parts, edited_uploads, feedback, handout, versions};
use crate::report;
use crate::results::grade_folder::{self, ShownNote};
use crate::results::json;
use crate::results::{self, Document, SourcedDocument};

/// A gradebook looks like any roster, so it is recognised only by its digest in [`written_reports`].
const GRADEBOOK: Kind = Kind { name: "a gradebook", is_ours: |_| false };

/// A value of `--format`: one of the formats of `report`, or one of the two outputs that `course` makes.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    Report(report::Format),
    Gradebook,
    Feedback,
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::Report(format) => format.into(),
            Self::Gradebook => "gradebook",
            Self::Feedback => "feedback",
        }
    }

    fn takes_roster(self) -> bool {
        match self {
            Self::Report(format) => format.takes_roster(),
            Self::Gradebook | Self::Feedback => true,
        }
    }

    fn is_for_students(self) -> bool {
        match self {
            Self::Report(format) => format.is_for_students(),
            Self::Gradebook => false,
            Self::Feedback => true,
        }
    }

    fn needs_out(self) -> bool {
        match self {
            Self::Report(format) => format.is_binary(),
            Self::Gradebook => false,
            Self::Feedback => true,
        }
    }

    /// The names of the formats that pass a test.
    fn names(passes: fn(Self) -> bool) -> impl Iterator<Item = &'static str> {
        Self::value_variants().iter().copied().filter(move |&format| passes(format)).map(Self::name)
    }
}

/// Lists the formats that `--roster` goes with, for its help and its error.
fn roster_formats() -> String {
    choice::alternatives(Format::names(Format::takes_roster).collect())
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Format>> = LazyLock::new(|| {
            let reports = report::Format::VARIANTS.iter().copied().map(Format::Report);
            reports.chain([Format::Gradebook, Format::Feedback]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = match self {
            Self::Report(format) => format.get_message().unwrap_or_default(),
            Self::Gradebook => "Your roster, such as that of Canvas, Moodle or Blackboard, with the marks filled in",
            Self::Feedback => "A page for each student",
        };
        Some(PossibleValue::new(self.name()).help(help))
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// The --json output of runs or of grade, or grade folders; several make one ranking
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What to write
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write to this file in place of stdout; for feedback, a folder or a .zip
    #[arg(long, value_name = "PATH")]
    #[arg(required_if_eq_any = Format::names(Format::needs_out).map(|name| ("format", name)))]
    out: Option<PathBuf>,
    /// Report only the member of a class with this name or id, case by case, as that student may see it
    #[arg(long, value_name = "NAME")]
    submission: Option<String>,
    #[arg(help = format!("The list of students, as the course system exported it: for {}", roster_formats()))]
    #[arg(long, value_name = "FILE", required_if_eq("format", "gradebook"))]
    roster: Option<PathBuf>,
    /// The roster's column for the marks, if it has several or if that already holds marks
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
    /// Let --out replace a file that we did not write; an input is never replaced
    #[arg(long)]
    force: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    ensure!(
        options.roster.is_none() || options.format.takes_roster(),
        "--roster goes with --format {}",
        roster_formats()
    );
    let (mut document, shown) = read(options)?;
    if let (Format::Report(_), Some(roster)) = (options.format, &options.roster) {
        Roster::read(roster)?.add_lateness(&mut document)?;
    }
    match options.format {
        Format::Report(format) => write(format, &document, options, &shown),
        Format::Gradebook => write_gradebook(&document, options),
        Format::Feedback => write_feedback(&document, options, &shown),
    }?;
    Ok(Status::Passed)
}

impl Options {
    fn outputs(&self) -> Outputs {
        let mut outputs = Outputs::new(self.force);
        for path in self.paths.iter().chain(&self.roster) {
            if path.is_dir() { grade_folder::protect(path, &mut outputs) } else { outputs.reads(path) }
        }
        let is_download = |out: &&PathBuf| self.paths.iter().any(|folder| versions::was_graded_into(out, folder));
        self.out.iter().filter(is_download).for_each(|download| outputs.reads(download));
        outputs
    }
}

/// Reads and merges the results, and applies the teacher's decisions. If the report is for students, it also removes
/// what they may not see, and records in the grade folders that fixed cases have been shown.
fn read(options: &Options) -> Result<(Document, ShownNote)> {
    let (folders, files): (Vec<_>, Vec<_>) = options.paths.iter().cloned().partition(|path| path.is_dir());
    let mut all = files.iter().map(|path| json::read(path)).collect::<Result<Vec<_>>>()?;
    if let Some(first) = folders.first() {
        let (class, records) = grade_folder::read(&folders)?;
        decisions::ensure_none_is_misplaced(&folders, None)?;
        let document = edited_uploads::hold(Decisions::read(&folders, &records)?.apply(class)?, &folders, &records);
        all.push(SourcedDocument { origin: shown_path(first), document });
    }
    let mut document = results::merge(all)?;
    let is_for_students = options.format.is_for_students() || options.submission.is_some();
    let is_contest_page = options.format == Format::Report(report::Format::Html) && document.is_contest();
    if is_for_students || is_contest_page {
        changed_parts::ensure_none_is_newly_hidden(&document.conditions.scoring, &folders)?;
    }
    if is_for_students || is_contest_page || options.format == Format::Gradebook {
        changed_parts::ensure_points_are_current(&document.conditions.scoring, &folders)?;
    }
    if !is_for_students {
        return Ok((document, ShownNote::default()));
    }
    document.ensure_fit_for_students()?;
    let shown = ShownNote::new(&document, &folders)?;
    if let Some(name) = &options.submission {
        document = json::select(document, name)?;
    }
    Ok((document.for_students(), shown))
}

fn write(format: report::Format, document: &Document, options: &Options, shown: &ShownNote) -> Result<()> {
    if options.out.is_none() {
        shown.write()?;
        return output::print(format, document);
    }
    let mut bytes = Vec::new();
    report::write(format, document, &mut bytes)?;
    if format == report::Format::Text {
        bytes = anstream::adapter::strip_bytes(&bytes).into_vec();
    }
    write_bytes(&bytes, format.kind(), options, shown)
}

fn write_bytes(bytes: &[u8], kind: Kind, options: &Options, shown: &ShownNote) -> Result<()> {
    let Some(path) = &options.out else {
        shown.write()?;
        return output::print_with(false, |stdout| Ok(stdout.write_all(bytes).and_then(|()| stdout.flush())?));
    };
    // A page is recognised by the digest inside it. The one in `written_reports` may be out of date, since `--html` can
    // replace the page without recording that.
    let expected = match options.format {
        Format::Report(report::Format::Html) | Format::Feedback => kind,
        // People change marks in these by hand, which only a digest can show.
        Format::Report(report::Format::Csv | report::Format::Text) => {
            written_reports::kind_at(path, Kind { is_ours: |_| false, ..kind })
        }
        _ => written_reports::kind_at(path, kind),
    };
    let file = options.outputs().claim_for(path, expected, bytes)?;
    shown.write()?;
    file.write(bytes)?;
    written_reports::remember(path, kind, bytes);
    Ok(())
}

fn write_gradebook(document: &Document, options: &Options) -> Result<()> {
    let Options { roster, column, .. } = options;
    let filled = gradebook::fill(roster.as_deref().expect("clap requires it"), column.as_deref(), document)?;
    write_bytes(&filled.roster, GRADEBOOK, options, &ShownNote::default())?;
    filled.notes.iter().for_each(|line| log::info!("{line}"));
    Ok(())
}

fn write_feedback(document: &Document, options: &Options, shown: &ShownNote) -> Result<()> {
    let out = options.out.as_deref().expect("clap requires it");
    ensure!(
        !handout::contains(&files::resolved(out)),
        "{} would land in a handout, which every student gets; name an output outside it",
        shown_path(out)
    );
    let roster = options.roster.as_deref().map(Roster::read).transpose()?;
    let pages = feedback::pages(document, roster.as_ref())?;
    if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        write_bytes(&feedback::zipped(&pages)?, feedback::ZIP, options, shown)?;
    } else {
        write_pages(&pages, out, options, shown)?;
    }
    log::info!("Wrote {} to {}.", counted(pages.len(), "page"), shown_path(out));
    for unmarked in document.submissions.iter().filter(|submission| submission.mark().is_none()) {
        let remedy = if unmarked.review.is_some() { "it is held for review" } else { "run `grade` again" };
        log::warn!("the page of {} has no mark; {remedy}", unmarked.shown_name());
    }
    Ok(())
}

/// Writes nothing unless every page may be written. Our older pages are removed, as one could go to the wrong student.
/// Removing one that may have been edited needs `--force`.
fn write_pages(pages: &[(PathBuf, Vec<u8>)], folder: &Path, options: &Options, shown: &ShownNote) -> Result<()> {
    let (mut outputs, kind) = (options.outputs(), report::Format::Html.kind());
    outputs.check_folder(folder)?;
    let claim = |(path, page): &(PathBuf, Vec<u8>)| outputs.claim_for(&folder.join(path), kind, page);
    let claimed = pages.iter().map(claim).collect::<Result<Vec<_>>>()?;
    let current: HashSet<_> = claimed.iter().map(|file| files::resolved(file.path())).collect();
    // With `--submission`, the pages of the others are not out of date.
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(|_| options.submission.is_none());
    let earlier = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let earlier = earlier.map(|entry| entry.path().join(feedback::PAGE_NAME)).filter(|page| page.is_file());
    let outdated = earlier.filter(|page| report::is_our_output(page) && !current.contains(&files::resolved(page)));
    for page in outdated.map(|page| outputs.claim(&page, kind)).collect::<Result<Vec<_>>>()? {
        page.remove()?;
        page.path().parent().into_iter().for_each(files::remove_if_empty);
    }
    shown.write()?;
    claimed.iter().zip(pages).try_for_each(|(file, (_, page))| file.write(page.as_slice()))
}
