//! An uncaught error in Lua or LuaJIT.

use super::{Place, Trace, frames_from};

pub fn parse(lines: &[&str]) -> Option<Trace> {
    let heading = lines.iter().rposition(|line| *line == "stack traceback:")?;
    let start = heading.checked_sub(1)?;
    // The line is `lua: word.lua:3: CAUSE`, or lacks the place.
    let message = lines[start].split_once(": ")?.1;
    let cause = message.split_once(": ").filter(|(place, _)| place.contains(".lua:")).map_or(message, |it| it.1);
    let frames = frames_from(lines, heading + 1, |line| line.strip_prefix('\t').map(own_place));
    Some(Trace { span: start..heading + 1 + frames.len(), cause: cause.to_owned(), frames, may_go_on: false })
}

/// From `word.lua:3: in function 'play'`. Lua shortens a long path to `...` and its end.
fn own_place(frame: &str) -> Option<Place> {
    let (location, function) = frame.split_once(": in ")?;
    let location = if location.starts_with("...") { location.rsplit(['/', '\\']).next()? } else { location };
    Place::at(location, function.split('\'').nth(1).unwrap_or_default()).filter(|_| !location.contains("/share/lua/"))
}
