//! Times and sizes as users type them.

use std::time::Duration;

const MAX_TIME: Duration = Duration::from_secs(7 * 24 * 3600);
const MAX_MEMORY_KIB: f64 = (1 << 30) as f64;

/// A bare number is seconds.
pub fn time(value: &str) -> Result<Duration, String> {
    let seconds = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(value).ok());
    time.filter(|time| (Duration::from_millis(1)..=MAX_TIME).contains(time))
        .ok_or("expected a time such as 1.5s or 500ms, from 1ms to 7 days".into())
}

/// In KiB. A bare number is MiB.
pub fn memory(value: &str) -> Result<u64, String> {
    let (number, unit) = value.split_at(value.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(value.len()));
    let unit = match unit.to_ascii_lowercase().as_str() {
        "k" | "kb" | "kib" => Some(1),
        "" | "m" | "mb" | "mib" => Some(1 << 10),
        "g" | "gb" | "gib" => Some(1 << 20),
        _ => None,
    };
    let kib = number.trim().parse::<f64>().ok().zip(unit).map(|(number, unit)| number * f64::from(unit));
    kib.filter(|kib| (1024.0..=MAX_MEMORY_KIB).contains(kib))
        .map(|kib| kib as u64)
        .ok_or("expected a size such as 512M or 2G, from 1M to 1024G".into())
}
