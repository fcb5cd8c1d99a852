//! What a player of 24 is asked to find.

use crate::base::choice;
use crate::base::error::Result;
use crate::base::options::{Key, Options, from_str};

pub const TARGET: Key<i64> = Key::new("target", "N", "The whole number to make [default: 24]", from_str);
pub const FIND: Key<Find> = Key::choice("find", "all|one", "How many solutions of each hand to find [default: all]");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub target: i64,
    pub find: Find,
}

impl Rules {
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self { target: options.get(&TARGET)?.unwrap_or(24), find: options.get(&FIND)?.unwrap_or(Find::All) })
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    strum::Display,
    strum::EnumString,
    strum::EnumMessage,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = choice::unknown::<Find>)]
pub enum Find {
    #[strum(message = "Every distinct solution")]
    All,
    #[strum(message = "Any solution")]
    One,
}
