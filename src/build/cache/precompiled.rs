//! Precompiles `bits/stdc++.h`, on which most of a C++ build's time is spent.
//!
//! The header is compiled by the language's own command, away from any submission, and kept in the cache under a hash of
//! that command and of the header's preprocessed text. It is offered only to a build that would see that very text.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use memchr::memmem;

use super::Cache;
use crate::base::text::decode;
use crate::build::language::Language;
use crate::build::language::template::CommandTemplate;
use crate::build::source::Source;
use crate::build::source::imports::include_lines;
use crate::build::source::tree::{Content, FileTree};
use crate::build::workspace::Build;

const HEADER: &str = "bits/stdc++.h";
/// How many builds go without the header before it is precompiled. Precompiling takes about as long as it saves in
/// three builds.
const PLAIN_BUILDS_FIRST: u64 = 3;
/// The flags that print the preprocessed header, with its macro definitions and without the name of the build's folder.
const PREPROCESS: [&str; 3] = ["-E", "-dD", "-fno-working-directory"];
/// How GCC's precompiled headers begin. Clang, which macOS calls `g++`, makes others.
const GCC_MAGIC: &[u8] = b"gpch";

/// The header that this run has found or made for each [`Build::recipe`]. It is `None` if none could be made.
#[derive(Default)]
pub struct PrecompiledHeaders(Mutex<HashMap<String, Option<CachedHeader>>>);

#[derive(Clone)]
struct CachedHeader {
    key: String,
    /// The folder with the precompiled header, which the compiler must search before the system's headers.
    folder: PathBuf,
}

impl PrecompiledHeaders {
    /// `None` if the build must be made in the usual way.
    pub fn build(&self, build: &Build, cache: &Cache) -> Option<FileTree> {
        if !is_suitable(build.source) {
            return None;
        }
        let header = self.header(build, cache)?;
        // A file of the submission may replace one that the header includes or tests for. So if there are files besides
        // the sources, the header is preprocessed among them, and must give the same text as the cached one.
        let Source { tree, sources, .. } = build.source;
        if tree.files.len() > sources.len() && key(build, tree.clone())? != header.key {
            return None;
        }
        run_with(build, build.source, &["-isystem", header.folder.to_str()?], Some(&header.folder))
    }

    fn header(&self, build: &Build, cache: &Cache) -> Option<CachedHeader> {
        let recipe = FileTree::default().digest(&build.recipe());
        // Other builds wait here, as they would take longer without the header.
        let mut known = self.0.lock().ok()?;
        if !known.contains_key(&recipe) && cache.count_use(&recipe) > PLAIN_BUILDS_FIRST {
            let header = find_or_make(build, cache);
            if header.is_none() {
                cache.forget_uses(&recipe);
            }
            known.insert(recipe.clone(), header);
        }
        known.get(&recipe)?.clone()
    }
}

fn find_or_make(build: &Build, cache: &Cache) -> Option<CachedHeader> {
    let key = key(build, FileTree::default())?;
    let entry = cache.find(&key).or_else(|| {
        let compiled =
            compile_header(build, FileTree::default(), &["-c"]).filter(|it| it.bytes.starts_with(GCC_MAGIC))?;
        // GCC reads this plain header if it refuses the precompiled one, and when the header is included a second time.
        let forwarding = Content::plain(format!("#include_next <{HEADER}>\n"));
        let mut files = FileTree::default();
        files.files.extend([(format!("{HEADER}.gch").into(), compiled), (HEADER.into(), forwarding)]);
        cache.store(&key, &FileTree::default(), &files).ok()
    })?;
    Some(CachedHeader { key, folder: entry.join("out") })
}

/// Returns a hash of the build's recipe and of the header's text, as preprocessed in a folder that holds `files`.
fn key(build: &Build, files: FileTree) -> Option<String> {
    let mut text = FileTree::default();
    text.files.insert(HEADER.into(), compile_header(build, files, &PREPROCESS)?);
    Some(text.digest(&build.recipe()))
}

/// Runs the build command, with `flags` added, on a source that only includes the header, and returns the file that it
/// makes. `files` are laid out beside that source.
fn compile_header(build: &Build, mut files: FileTree, flags: &[&str]) -> Option<Content> {
    let main = PathBuf::from("precompiled.hpp");
    files.files.insert(main.clone(), Content::plain(format!("#include <{HEADER}>\n")));
    let source = Source::new(build.source.language, files, main.clone(), vec![main], None);
    run_with(build, &source, flags, None)?.files.into_values().next()
}

fn run_with(build: &Build, source: &Source, flags: &[&str], readable: Option<&Path>) -> Option<FileTree> {
    let mut language = source.language.clone();
    language.build = language.build.followed_by(&CommandTemplate::literal(flags));
    language.readable.extend(readable.map(Path::to_owned));
    Build { source: &Source { language: &language, ..source.clone() }, ..*build }.run().ok()?.ok()
}

/// Whether the precompiled header may be used: the compiler is `g++`, and each source that names the header includes it
/// first. A macro, a pragma or another header before it could change what it means.
fn is_suitable(Source { language, tree, sources, .. }: &Source) -> bool {
    let Language { build, manifest, .. } = language;
    let uses_gcc = build.tool().and_then(|tool| Path::new(tool).file_name()?.to_str()).is_some_and(is_gcc);
    let texts = sources.iter().filter_map(|name| Some(&tree.files.get(name)?.bytes));
    let mut users = texts.filter(|text| memmem::find(text, HEADER.as_bytes()).is_some()).peekable();
    uses_gcc && manifest.is_none() && users.peek().is_some() && users.all(|text| starts_with_header(&decode(text)))
}

/// Whether the command is a form of `g++`, such as `g++-14` or `x86_64-linux-gnu-g++`.
fn is_gcc(command: &str) -> bool {
    command.split('-').any(|part| part == "g++")
}

/// Whether only blanks and comments come before the `#include`.
fn starts_with_header(source: &str) -> bool {
    let mut rest = source.trim_ascii_start();
    while let Some(after) = after_comment(rest) {
        rest = after.trim_ascii_start();
    }
    // A backslash may join two lines, and so move the end of a comment.
    let has_joined_lines = source[..source.len() - rest.len()].contains('\\');
    let first_line = rest.lines().next().unwrap_or_default();
    !has_joined_lines && include_lines(first_line).first().is_some_and(|&(name, _)| name == HEADER)
}

fn after_comment(text: &str) -> Option<&str> {
    let line = || text.strip_prefix("//")?.split_once(['\r', '\n']);
    let block = || text.strip_prefix("/*")?.split_once("*/");
    line().or_else(block).map(|(_, after)| after)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn only_blanks_and_comments_may_precede_the_header(
            before in r"([ \t\r\n]|//[a-zé#/* ]{0,9}(\n|\r|\r\n)|/\*[a-zé#/\n ]{0,9}\*/){0,6}",
            obstacle in r"#define int long\n|#pragma GCC optimize 3\n|#include <map>\n|int a;|// \\\n|/\* \*\\\n/",
            include in r##"# ?include ?(<bits/stdc\+\+\.h>|"bits/stdc\+\+\.h")"##,
        ) {
            let (plain, hindered) = (format!("{before}{include}\n"), format!("{before}{obstacle}{include}\n"));
            prop_assert!(starts_with_header(&plain));
            prop_assert!(!starts_with_header(&hindered));
        }
    }
}
