//! Reads `referee.toml`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::{Spec, keys};
use crate::base::error::{Context, Result, bad_input, bail, ensure};
use crate::base::options::{Given, Options, Origin, Shape};
use crate::base::text::{excerpt, line_at};
use crate::base::toml_file::{self, located, unknown_key};
use crate::build::LanguageTable;

const MAX_PARTS: usize = 100;
const TABLES: [&str; 2] = ["part", "languages"];

type Entry<'a> = (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>);

struct File<'a> {
    path: &'a Path,
    toml: &'a str,
}

pub fn read(path: &Path) -> Result<Spec> {
    let spec = toml_file::read(path, |toml| parse(toml, path))?;
    let mut names = HashSet::new();
    for part in &spec.parts {
        // Names that differ only in letter case are refused, since some file systems would give both parts' transcripts
        // one folder.
        let name = part.get(&keys::NAME)?.unwrap_or_default();
        part.using(&keys::NAME, || {
            ensure!(names.insert(name.to_lowercase()), "there is a part named \"{name}\" already");
            Ok(())
        })?;
    }
    Ok(spec)
}

/// Parses the text of a `referee.toml`. `path` is not read: it only records where the text came from.
pub fn parse(toml: &str, path: &Path) -> Result<Spec> {
    let file = File { path, toml };
    let table = DeTable::parse(toml).map_err(|error| located(toml, &error))?;
    let mut spec = Spec { file: Some(path.into()), ..Spec::default() };
    for (key, value) in in_order(table.get_ref()) {
        match key.get_ref().as_ref() {
            "languages" => spec.languages = LanguageTable::of_value(toml, value)?,
            "part" => spec.parts = file.parts(value)?,
            "name" => bail!("line {}: `name` is a key of a part; put [[part]] before it", file.line(key)),
            _ => spec.defaults.insert(file.option((key, value))?),
        }
    }
    Ok(spec)
}

/// Keeps the order of the file, so that an error names the first mistake.
fn in_order<'a>(table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

impl File<'_> {
    fn line<T>(&self, item: &Spanned<T>) -> usize {
        line_at(self.toml, item.span().start)
    }

    fn parts(&self, value: &Spanned<DeValue>) -> Result<Vec<Options>> {
        let misshapen = || format!("line {}: start each part with [[part]], in double brackets", self.line(value));
        let parts = value.get_ref().as_array().with_context(misshapen)?;
        ensure!(parts.len() <= MAX_PARTS, "line {}: over the limit of {MAX_PARTS} parts", self.line(&parts[MAX_PARTS]));
        let read = |part: &Spanned<DeValue>| {
            let mut options = Options::default();
            for (key, value) in in_order(part.get_ref().as_table().with_context(misshapen)?) {
                let (name, line) = (key.get_ref().as_ref(), self.line(key));
                let is_of_whole =
                    TABLES.contains(&name) || [keys::CONTEST.name(), keys::STATEMENT.name()].contains(&name);
                ensure!(!is_of_whole, "line {line}: `{name}` cannot stand inside a part");
                options.insert(self.option((key, value))?);
            }
            ensure!(options.given(&keys::NAME).is_some(), "line {}: this part has no `name`", self.line(part));
            Ok(options)
        };
        parts.iter().map(read).collect()
    }

    fn option(&self, (key, value): Entry) -> Result<Given> {
        let (name, line, known) = (key.get_ref().as_ref(), self.line(key), keys::of_file());
        let Some(&definition) = known.iter().find(|definition| definition.name == name) else {
            let names: Vec<_> = known.iter().map(|definition| definition.name).chain(TABLES).collect();
            bail!("line {line}: {}", unknown_key(name, &names));
        };
        let takes_list = matches!(definition.shape, Shape::Repeated | Shape::CommaSeparated);
        let values = match value.get_ref() {
            DeValue::Array(items) if takes_list => items.iter().map(|item| as_typed(item.get_ref())).collect(),
            DeValue::Boolean(_) if definition.shape != Shape::Flag => None,
            single => as_typed(single).map(|value| vec![value]),
        };
        let values = values.filter(|values: &Vec<_>| !values.is_empty()).ok_or_else(|| {
            let expected = match definition.shape {
                Shape::Flag => "true or false",
                _ if takes_list => "a text, or a list of one or more texts",
                _ => "one text or number",
            };
            bad_input!("line {line}: `{name}` takes {expected}, not {}", excerpt(&self.toml[value.span()]))
        })?;
        Ok(Given { definition, values, origin: Origin::File { path: self.path.into(), line } })
    }
}

/// A single value, as it would be typed on the command line.
fn as_typed(value: &DeValue) -> Option<OsString> {
    let typed = match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string(),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(flag) => flag.to_string(),
        _ => return None,
    };
    Some(typed.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GAMES;

    #[test]
    fn a_spec_reads_back_as_it_is_written() {
        for game in GAMES {
            let original = game.dealing.assignment.to_owned();
            let written = toml::to_string(&parse(&original, Path::new("a")).unwrap()).unwrap();
            let [mut original, written] = [original, written].map(|toml| toml.parse::<toml::Table>().unwrap());
            // A number may be written with or without quotes.
            original["game"] = written["game"].clone();
            assert_eq!(written, original);
            assert_eq!(written["game"].to_string().trim_matches('"'), game.name);
        }
    }
}
