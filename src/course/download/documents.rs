//! Tells files that are there to be read by people from those that may be a part of a program.

use std::path::Path;

/// Reports, slides, pictures and films.
const DOCUMENTS: [&str; 23] = [
    "avi", "doc", "docx", "gif", "heic", "jpeg", "jpg", "key", "mkv", "mov", "mp4", "odp", "ods", "odt", "pages",
    "pdf", "png", "ppt", "pptx", "rtf", "webm", "xls", "xlsx",
];
/// Notes and tables. A program may read one, but none is a program.
const TEXTS: [&str; 11] = ["csv", "htm", "html", "json", "log", "md", "tex", "toml", "tsv", "yaml", "yml"];
const TEXTS_WITHOUT_EXTENSION: [&str; 5] = ["license", "notes", "readme", "todo", "licence"];
const SOURCES: [&str; 18] =
    ["c", "cc", "cpp", "cs", "cxx", "go", "hs", "java", "js", "kt", "lua", "ml", "php", "pl", "py", "rb", "rs", "ts"];

pub fn is_document(file: &Path) -> bool {
    has_extension(file, &DOCUMENTS)
}

/// Whether a file is a document, a note or a table, and so cannot be a program by itself.
pub fn is_document_or_text(file: &Path) -> bool {
    let is_named = |name: &&str| file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    is_document(file)
        || has_extension(file, &TEXTS)
        || (has_extension(file, &["txt"]) && source_saved_as_text(file).is_none())
        || TEXTS_WITHOUT_EXTENSION.iter().any(is_named)
}

/// Returns `ada.py` for `ada.py.txt`, which is the name under which Notepad saves a source file.
pub fn source_saved_as_text(file: &Path) -> Option<&Path> {
    file.file_stem().map(Path::new).filter(|stem| has_extension(file, &["txt"]) && has_extension(stem, &SOURCES))
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
