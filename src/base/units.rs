//! Times and sizes as users type them.

use std::time::Duration;

use super::text::MIB;

const MAX_TIME: Duration = Duration::from_secs(7 * 24 * 3600);
const MAX_MEMORY_KIB: u64 = 1 << 30;

/// Parses a time such as `1.5s` or `500ms`. A number without a unit means seconds.
pub fn time(value: &str) -> Result<Duration, String> {
    let seconds = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(value).ok());
    time.filter(|time| (Duration::from_millis(1)..=MAX_TIME).contains(time))
        .ok_or("expected a time such as 1.5s or 500ms, from 1ms to 7 days".into())
}

/// Parses a size such as `512M`, and returns it in KiB. A number without a unit means MiB.
pub fn memory(value: &str) -> Result<u64, String> {
    let units = parse_size::Config::new().with_binary().with_default_factor(MIB);
    let kib = units.parse_size(value).ok().map(|bytes| bytes / 1024);
    kib.filter(|kib| (1024..=MAX_MEMORY_KIB).contains(kib))
        .ok_or("expected a size such as 512M or 2G, from 1M to 1024G".into())
}
