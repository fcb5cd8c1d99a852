//! `referee completions` and `referee man`, both made from the definition of the command line.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap_complete::Shell;

use super::{NAME, Status, help};
use crate::base::error::Result;
use crate::base::outputs::{Kind, Outputs, start_of};

const MAN_PAGE: Kind = Kind { name: "a man page", is_ours: |path| start_of(path).contains(&format!("\n.TH {NAME}")) };

#[derive(clap::Args)]
#[group(skip)]
pub struct CompletionOptions {
    /// The shell that will read the script
    shell: Shell,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct ManOptions {
    /// Write a page for each command to this folder, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files there that are not our man pages
    #[arg(long, requires = "out")]
    force: bool,
}

pub fn completions(options: &CompletionOptions) -> Result<Status> {
    // The generator panics if a write fails, so it writes to memory first.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut help::for_manuals(), NAME, &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Status::Passed)
}

pub fn man(options: &ManOptions) -> Result<Status> {
    match &options.out {
        None => clap_mangen::Man::new(help::for_manuals()).render(&mut std::io::stdout().lock())?,
        Some(folder) => write_pages(folder, options.force)?,
    }
    Ok(Status::Passed)
}

fn write_pages(folder: &Path, force: bool) -> Result<()> {
    let (mut outputs, mut pages) = (Outputs::new(force), Vec::new());
    outputs.check_folder(folder)?;
    let mut whole = help::for_manuals();
    whole.build();
    let mut commands = vec![whole];
    while let Some(command) = commands.pop() {
        commands.extend(command.get_subcommands().filter(|inner| !inner.is_hide_set()).cloned());
        let (manual, mut page) = (clap_mangen::Man::new(command), Vec::new());
        manual.render(&mut page)?;
        pages.push((outputs.claim_for(&folder.join(manual.get_filename()), MAN_PAGE, &page)?, page));
    }
    pages.iter().try_for_each(|(file, page)| file.write(page.as_slice()))
}
