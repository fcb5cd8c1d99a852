//! Reports, and the stored formats that they are made from.

mod failures;
mod formats;
mod report;
mod workbook;
