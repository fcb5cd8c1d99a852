//! Writes the user's own command again, with some options changed.

use crate::process::{self, shell};

/// Says how to get these options, worded to follow "so". An option without a value is taken out.
pub fn command_with(options: &[(&str, Option<String>)]) -> String {
    let typed: Vec<String> = process::arguments().iter().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let wanted = options.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
    let Some(interactor) = position_of("interactor", &typed) else {
        let keys: Vec<_> = wanted.map(|(name, value)| format!("{name} = {}", toml::Value::from(&**value))).collect();
        return format!("put this in referee.toml: {}", keys.join(", "));
    };
    // The new options go where `--interactor` is, since all that follows the solver is the solver's own.
    let mut new: Vec<String> = wanted.flat_map(|(name, value)| [format!("--{name}"), value.clone()]).collect();
    let mut words = vec![env!("CARGO_PKG_NAME").to_owned()];
    let replaced: Vec<_> = options.iter().filter_map(|(name, _)| position_of(name, &typed)).collect();
    for (position, word) in typed.iter().enumerate() {
        if !replaced.iter().any(|option| option.contains(&position)) {
            words.push(word.clone());
        }
        if position + 1 == interactor.end {
            words.append(&mut new);
        }
    }
    format!("run: {}", shell::join(words))
}

/// Where an option and its value are among the words.
fn position_of(name: &str, words: &[String]) -> Option<std::ops::Range<usize>> {
    let flag = format!("--{name}");
    let start = words.iter().position(|word| word.split('=').next() == Some(&flag))?;
    Some(start..start + if words[start] == flag { 2 } else { 1 })
}
