//! Reads the pictures that a judge has left in its feedback folder.

use std::path::Path;

use crate::base::text;
use crate::results::record::Image;

/// The team's picture and the judges' picture, if they are there. One that is too large is only named.
pub fn read(folder: &Path) -> Vec<Image> {
    let image = |stem| {
        let mut names = Image::TYPES.iter().map(|(extension, _)| format!("{stem}.{extension}"));
        let name = names.find(|name| folder.join(name).is_file())?;
        let content = text::read_at_most(&folder.join(&name), Image::MAX_BYTES).ok();
        Some(Image { name, base64: content.as_deref().map(base64) })
    };
    [Image::FOR_TEAM, Image::FOR_JUDGES].into_iter().filter_map(image).collect()
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut encoded = String::with_capacity(bytes.len().div_ceil(3) * 4);
    for group in bytes.chunks(3) {
        let bits = group.iter().fold(0, |bits, &byte| (bits << 8) | usize::from(byte)) << (8 * (3 - group.len()));
        for place in 0..4 {
            encoded.push(if place <= group.len() { DIGITS[(bits >> (18 - 6 * place)) & 63].into() } else { '=' });
        }
    }
    encoded
}
