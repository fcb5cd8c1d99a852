//! The files that `--transcript` and `--save` write for each case of a run.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use crate::base::error::{Context, Result};
use crate::base::outputs::{Kind, OutputFile, Outputs};
use crate::base::text::shown_path;
use crate::play::StreamFiles;
use crate::results::grade_folder::is_transcript;

pub const TRANSCRIPT: Kind = Kind { name: "a transcript", is_ours: is_transcript };

/// The files that have been claimed for `--transcript` and `--save`. The key of both maps is the name of the case.
#[derive(Default)]
pub struct CaseFiles {
    transcripts: HashMap<String, OutputFile>,
    pub streams: HashMap<String, StreamFiles>,
}

impl CaseFiles {
    pub fn claim(
        outputs: &mut Outputs,
        cases: &[String],
        transcripts: Option<&Path>,
        streams: Option<&Path>,
    ) -> Result<Self> {
        transcripts.iter().chain(&streams).try_for_each(|folder| outputs.check_folder(folder))?;
        let mut files = Self::default();
        for case in cases {
            if let Some(folder) = transcripts {
                files.transcripts.insert(case.clone(), outputs.claim(&folder.join(format!("{case}.txt")), TRANSCRIPT)?);
            }
            if let Some(folder) = streams {
                files.streams.insert(case.clone(), StreamFiles::claim(outputs, folder, case)?);
            }
        }
        // The folders are made before any case is played. The engine watches the working folder for files that a judge
        // writes, and would take a folder that appears later for the judge's work.
        for folder in transcripts.iter().chain(&streams) {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", shown_path(folder)))?;
        }
        Ok(files)
    }

    /// A case that was not played has no transcript. One from an earlier run is then removed, as it would mislead.
    pub fn write_transcript(&self, case: &str, transcript: Option<&mut dyn Read>) -> Result<()> {
        match (self.transcripts.get(case), transcript) {
            (Some(file), Some(transcript)) => file.write(transcript),
            (Some(file), None) => file.remove(),
            (None, _) => Ok(()),
        }
    }
}
