//! When a rate limit resets, from the words in which agents say so.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use regex::Regex;

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?i)(?:resets?(?: at)?|again at) (\d\d?)(?::(\d\d))? ?([ap])m(?: \(([\w/+-]+)\))?",
        r"(?i)(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+[, ]*)+)",
        r"(?i)([\d.]+) ?(ms|[dhms])",
    ]
    .map(|pattern| Regex::new(pattern).expect("a test uses it too"))
});

/// Times are in milliseconds since 1970. `zone` is for a time of day that names none.
pub fn reset_time(message: &str, now: u64, zone: &TimeZone) -> Option<u64> {
    time_of_day(message, now, zone).or_else(|| now.checked_add(delay(message)?))
}

fn time_of_day(message: &str, now: u64, zone: &TimeZone) -> Option<u64> {
    let found = PATTERNS[0].captures(message)?;
    let afternoon = if found[3].eq_ignore_ascii_case("p") { 12 } else { 0 };
    let hour = found[1].parse::<i8>().ok()? % 12 + afternoon;
    let minute = found.get(2).map_or(Some(0), |minute| minute.as_str().parse().ok())?;
    let zone = found.get(4).map_or(Some(zone.clone()), |name| TimeZone::get(name.as_str()).ok())?;
    let now = Timestamp::from_millisecond(now.cast_signed()).ok()?.to_zoned_datetime(zone);
    let today = now.with().hour(hour).minute(minute).second(0).subsec_nanosecond(0).build().ok()?;
    // The time is given to the minute, so one that has only just passed is not tomorrow's.
    let is_past = today.checked_add(2.minutes()).ok()? < now;
    let next = if is_past { today.tomorrow().ok()? } else { today };
    next.timestamp().as_millisecond().try_into().ok()
}

fn delay(message: &str) -> Option<u64> {
    let parts = PATTERNS[1].captures(message)?.get(1)?.as_str();
    let milliseconds = PATTERNS[2].captures_iter(parts).filter_map(|part| {
        let unit = match &*part[2].to_lowercase() {
            "d" => 86_400_000.0,
            "h" => 3_600_000.0,
            "m" => 60_000.0,
            "s" => 1000.0,
            _ => 1.0,
        };
        Some(part[1].parse::<f64>().ok()? * unit)
    });
    Some(milliseconds.sum::<f64>() as u64).filter(|&delay| delay > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reset_is_read_as_a_time_of_day_or_a_delay() {
        const HOUR: u64 = 3_600_000;
        for (message, expected) in [
            ("You've hit your limit · resets 3pm (UTC)", Some(15 * HOUR)),
            ("Try again at 9:30 AM.", Some(33 * HOUR + HOUR / 2)),
            ("try again in 2 hours 30 minutes", Some(12 * HOUR + HOUR / 2)),
            ("Please retry in 1.5s.", Some(10 * HOUR + 1500)),
            ("Request rejected (429)", None),
        ] {
            assert_eq!(reset_time(message, 10 * HOUR, &TimeZone::UTC), expected, "{message}");
        }
    }
}
