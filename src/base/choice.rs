//! Enums whose values have one name in an option, on the wire and in a transcript.

pub trait Choice: Copy + PartialEq + 'static {
    /// Each value with its name and what it means.
    const ALL: &'static [(Self, &'static str, &'static str)];
}

pub fn name<T: Choice>(value: T) -> &'static str {
    T::ALL.iter().find(|&&(each, ..)| each == value).expect("every value is listed").1
}

/// Each name and what it means.
pub fn described<T: Choice>() -> Vec<(&'static str, &'static str)> {
    T::ALL.iter().map(|&(_, name, meaning)| (name, meaning)).collect()
}

pub fn parse<T: Choice>(word: &str) -> Result<T, String> {
    let found = T::ALL.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(word));
    found.map(|&(value, ..)| value).ok_or_else(|| expected(T::ALL.iter().map(|&(_, name, _)| name).collect()))
}

/// Such as `expected all or one`.
pub fn expected(mut names: Vec<&str>) -> String {
    let last = names.pop().unwrap_or_default();
    format!("expected {} or {last}", names.join(", "))
}

/// Implements [`Choice`], `Display` and `FromStr` from rows of `Variant = "name": "meaning"`.
macro_rules! by_name {
    ($choice:ty { $($variant:ident = $name:literal: $meaning:literal,)+ }) => {
        impl crate::base::choice::Choice for $choice {
            const ALL: &'static [(Self, &'static str, &'static str)] = &[$((Self::$variant, $name, $meaning)),+];
        }

        impl std::fmt::Display for $choice {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(crate::base::choice::name(*self))
            }
        }

        impl std::str::FromStr for $choice {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                crate::base::choice::parse(word)
            }
        }
    };
}
pub(crate) use by_name;
