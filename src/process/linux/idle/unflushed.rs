//! Looks in the memory of a blocked process for what it has printed but not flushed.
//!
//! The layout of glibc's `stdout` is known, so its answer is exact. Any other buffer is found by its content: the line
//! of a move that the process has never written.

use memchr::memmem;

use crate::base::text::MIB;
use crate::process::Runtime;
use crate::process::linux::memory::Memory;

const MAX_SEARCHED: u64 = 256 * MIB;
const PIECE: u64 = MIB;
const MAX_MOVE: usize = 256;

/// `written` is all that the process has written, unless that is too much to keep. `None` means unknown.
pub fn find(pid: i32, runtime: Option<Runtime>, written: Option<&[u8]>) -> Option<Vec<u8>> {
    let memory = Memory::of(pid)?;
    let ranges = memory.used_ranges()?;
    if ranges.iter().map(|range| range.end - range.start).sum::<u64>() > MAX_SEARCHED {
        return None;
    }
    let pieces = ranges.into_iter().flat_map(|range| {
        range.clone().step_by(PIECE as usize).map(move |start| start..range.end.min(start + PIECE + MAX_MOVE as u64))
    });
    let last_line = written.and_then(|written| written.split_inclusive(|&byte| byte == b'\n').next_back());
    let (mut in_stdio, mut unwritten, mut holds_last_line) = (None, None, false);
    for piece in pieces {
        let bytes = memory.bytes(piece.clone())?;
        in_stdio = in_stdio.or_else(|| stdio_buffer(&memory, piece.start, &bytes));
        for line in moves(&bytes, runtime) {
            holds_last_line |= last_line == Some(&line);
            if unwritten.is_none() && written.is_some_and(|written| memmem::find(written, &line).is_none()) {
                unwritten = Some(line);
            }
        }
    }
    match (in_stdio, unwritten) {
        (Some(bytes), _) if !bytes.is_empty() => Some(bytes),
        // Lua prints only through glibc's `stdout`, so a move elsewhere in its memory is just a string.
        (Some(empty), _) if runtime == Some(Runtime::Lua) => Some(empty),
        (_, Some(line)) => Some(line),
        // The buffer may hold a PASS, which was not looked for.
        _ if has_writable_constants(runtime) => None,
        (Some(empty), None) if runtime == Some(Runtime::C) => Some(empty),
        // If the last line written is still in memory, the buffer is taken to be empty, because an unflushed move would
        // have overwritten that line. Otherwise the buffer's content is unknown.
        _ => holds_last_line.then(Vec::new),
    }
}

/// What glibc's `stdout` holds, if that `FILE` is among `bytes`, which were read from `address`.
fn stdio_buffer(memory: &Memory, address: u64, bytes: &[u8]) -> Option<Vec<u8>> {
    // The upper half of the flags of every `FILE`.
    const MAGIC: [u8; 2] = 0xfbad_u16.to_le_bytes();
    // A `FILE` is aligned to eight bytes. Its words 4, 5 and 14 are `_IO_write_base`, `_IO_write_ptr` and `_fileno`.
    memmem::find_iter(bytes, &MAGIC).filter(|at| at % 8 == 2).find_map(|at| {
        let file: [u64; 15] = memory.words(address + at as u64 - 2)?;
        let (write_base, write_pointer, descriptor) = (file[4], file[5], file[14] as u32);
        let end = write_pointer.min(write_base.saturating_add(PIECE));
        (descriptor == 1).then(|| memory.bytes(write_base..end)).flatten()
    })
}

/// The lines of moves among `bytes`, each with its newline.
fn moves(bytes: &[u8], runtime: Option<Runtime>) -> Vec<Vec<u8>> {
    // Each keyword comes with its bytes per character. Java's writers hold UTF-16, so Java is also searched at two
    // bytes. It is not searched for a one-byte "PASS\n", because its string constants lie in writable memory and would
    // be mistaken for an unflushed move.
    let keywords: &[(&str, usize)] = match runtime {
        Some(Runtime::Java) => &[("GUESS ", 2), ("PASS\n", 2), ("GUESS ", 1)],
        Some(Runtime::CSharp) => &[("GUESS ", 2), ("GUESS ", 1)],
        _ if has_writable_constants(runtime) => &[("GUESS ", 1)],
        _ => &[("GUESS ", 1), ("PASS\n", 1)],
    };
    let mut lines = Vec::new();
    for &(keyword, width) in keywords {
        let encoded: Vec<u8> = keyword.bytes().flat_map(|byte| [byte, 0].into_iter().take(width)).collect();
        for start in memmem::find_iter(bytes, &encoded) {
            let is_inside_text = start.checked_sub(width).is_some_and(|before| matches!(bytes[before], b' '..=b'~'));
            let line: Vec<u8> = bytes[start..].iter().step_by(width).take(MAX_MOVE).copied().collect();
            let length = line.iter().take_while(|&&byte| is_in_move(byte)).count();
            if !is_inside_text && line.get(length) == Some(&b'\n') && !line[..length].ends_with(b" ") {
                lines.push(line[..=length].to_vec());
            }
        }
    }
    lines
}

/// Whether a "PASS\n" in its memory may be a constant of the program.
fn has_writable_constants(runtime: Option<Runtime>) -> bool {
    use Runtime::{CSharp, Haskell, Lua, OCaml, Perl, Php, Ruby};
    matches!(runtime, Some(CSharp | Haskell | Lua | OCaml | Perl | Php | Ruby))
}

/// Whether a byte can be part of a move. `%` and braces cannot, so that a format string such as "GUESS %s\n" is not
/// taken for a move.
fn is_in_move(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b" +-*/()".contains(&byte)
}
