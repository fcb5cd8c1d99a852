//! A page carries a digest of itself. One that somebody has edited no longer matches it, and so is not replaced.

use sha2::{Digest, Sha256};

use crate::base::text::hex;

const TAG_START: &str = r#"<meta name="referee-digest" content=""#;
const TAG_END: &str = r#"">"#;

/// Adds the digest to a page.
pub fn sealed(page: &str) -> String {
    page.replacen("<head>", &format!("<head>{TAG_START}{}{TAG_END}", hex(&Sha256::digest(page))), 1)
}

/// A page of an earlier release has no digest, so it may have been edited.
pub fn is_unedited(page: &str) -> bool {
    let Some((before, rest)) = page.split_once(TAG_START) else { return false };
    rest.split_once(TAG_END).is_some_and(|(digest, after)| {
        digest == hex(&Sha256::new().chain_update(before).chain_update(after).finalize())
    })
}
