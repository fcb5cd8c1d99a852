//! Enums whose values have one name on the command line, on the wire and in a transcript.

use clap::ValueEnum;

pub fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is hidden").get_name().into()
}

pub fn parse<Choice: ValueEnum>(word: &str) -> Result<Choice, String> {
    Choice::from_str(word, false).map_err(|_| {
        let mut names: Vec<String> = Choice::value_variants().iter().map(name).collect();
        let last = names.pop().unwrap_or_default();
        format!("expected {} or {last}", names.join(", "))
    })
}

/// Implements `Display` and `FromStr` with the names of the enum's `ValueEnum`.
macro_rules! by_name {
    ($choice:ty) => {
        impl std::fmt::Display for $choice {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(&crate::choice::name(self))
            }
        }

        impl std::str::FromStr for $choice {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                crate::choice::parse(word)
            }
        }
    };
}
pub(crate) use by_name;
