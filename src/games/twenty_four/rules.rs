//! What a player of 24 is asked to find.

use crate::choice;

#[derive(Clone, Copy, Debug, PartialEq, clap::Args)]
#[group(skip)]
pub struct Rules {
    /// The whole number to make
    #[arg(long, value_name = "N", default_value_t = 24, allow_negative_numbers = true)]
    pub target: i64,
    /// How many solutions of each hand to find
    #[arg(long, value_name = "all|one", default_value_t = Find::All, hide_possible_values = true, ignore_case = true)]
    pub find: Find,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Find {
    All,
    One,
}

choice::by_name!(Find);
