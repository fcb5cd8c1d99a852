//! The table of report formats. `referee report --format` takes its names and help texts from here.
//!
//! To add a format, write its module in this folder, and give it a variant of [`Format`]. The compiler then asks for
//! an arm in each `match` below.

use std::io::Write;

use super::{csv, gradescope, junit, page, recognition, text, write_json, xlsx};
use crate::base::error::Result;
use crate::base::outputs::Kind;
use crate::results::Document;

/// The name of a variant, in lower case, is the value of `--format`. Its message is the help text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumMessage, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    #[strum(message = "A table, and why cases failed")]
    Text,
    #[strum(message = "Everything, as `--json` gives it")]
    Json,
    #[strum(message = "For a spreadsheet: a row per case, or per submission of a class")]
    Csv,
    #[strum(message = "The same table as a workbook for Excel")]
    Xlsx,
    #[strum(message = "JUnit XML, for a CI service")]
    Junit,
    #[strum(message = "Gradescope's results.json")]
    Gradescope,
    #[strum(message = "One page that works offline")]
    Html,
}

pub(super) struct Definition {
    kind: Kind,
    pub write: fn(&Document, &mut dyn Write) -> Result<()>,
}

impl Format {
    pub(super) fn definition(self) -> Definition {
        match self {
            Self::Text => Definition {
                kind: Kind { name: "a table", is_ours: recognition::is_table },
                write: |document, output| Ok(text::write(document, output)?),
            },
            Self::Json => Definition {
                kind: Kind { name: "a JSON result", is_ours: recognition::is_json },
                write: |document, output| Ok(write_json(&*document.with_bounded_records(), output)?),
            },
            Self::Csv => Definition {
                kind: Kind { name: "a CSV table", is_ours: recognition::is_csv },
                write: |document, output| Ok(output.write_all(&csv::render(document)?)?),
            },
            Self::Xlsx => Definition {
                kind: Kind { name: "a workbook", is_ours: recognition::is_workbook },
                write: |document, output| Ok(output.write_all(&xlsx::render(document)?)?),
            },
            Self::Junit => Definition {
                kind: Kind { name: "a JUnit report", is_ours: recognition::is_junit },
                write: |document, output| Ok(output.write_all(junit::render(document)?.as_bytes())?),
            },
            Self::Gradescope => Definition {
                kind: Kind { name: "a result for Gradescope", is_ours: recognition::is_gradescope },
                write: |document, output| Ok(write_json(&gradescope::results(document)?, output)?),
            },
            Self::Html => Definition {
                kind: Kind { name: "a page", is_ours: recognition::is_page },
                write: |document, output| Ok(output.write_all(page::render(document)?.as_bytes())?),
            },
        }
    }

    /// Says how to recognise an earlier report in this format, which a new one may replace.
    pub fn kind(self) -> Kind {
        self.definition().kind
    }

    /// Whether students read this format, so that it must be made from [`Document::for_students`].
    pub fn is_for_students(self) -> bool {
        match self {
            Self::Gradescope => true,
            Self::Text | Self::Json | Self::Csv | Self::Xlsx | Self::Junit | Self::Html => false,
        }
    }

    /// Whether this format is not text, and so must be written to a file.
    pub fn is_binary(self) -> bool {
        match self {
            Self::Xlsx => true,
            Self::Text | Self::Json | Self::Csv | Self::Junit | Self::Gradescope | Self::Html => false,
        }
    }

    /// Whether this format takes a roster, from which it learns who was late.
    pub fn takes_roster(self) -> bool {
        match self {
            Self::Csv | Self::Xlsx => true,
            Self::Text | Self::Json | Self::Junit | Self::Gradescope | Self::Html => false,
        }
    }
}
