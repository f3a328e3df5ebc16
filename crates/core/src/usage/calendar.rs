//! Days, as the user's clock has them.

use berth_protocol::api::{Period, UsageFilter};
use berth_protocol::{Error, ErrorKind, Result, clock};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

pub fn day_of(milliseconds: u64, zone: &TimeZone) -> Date {
    let time = Timestamp::from_millisecond(milliseconds.cast_signed());
    zone.to_datetime(time.unwrap_or_else(|_| Timestamp::now())).date()
}

pub fn today() -> Date {
    day_of(clock::now(), &TimeZone::system())
}

/// In milliseconds since 1970.
pub fn next_midnight() -> Option<u64> {
    let midnight = today().tomorrow().ok()?.to_zoned_datetime(TimeZone::system()).ok()?;
    midnight.timestamp().as_millisecond().try_into().ok()
}

/// The first day, unless it is all time, and the last.
pub fn days_of(filter: &UsageFilter, today: Date) -> Result<(Option<Date>, Option<Date>)> {
    let start = filter.period.map(|period| match period {
        Period::Today => today,
        Period::Week => today.saturating_sub(today.weekday().to_monday_zero_offset().days()),
        Period::Month => today.first_of_month(),
        Period::Year => today.saturating_sub(364.days()),
    });
    let since = filter.since.as_deref().map(parse).transpose()?.or(start);
    let until = filter.until.as_deref().map(parse).transpose()?.or(start.and(Some(today)));
    match since.zip(until) {
        Some((since, until)) if since > until => {
            let message = format!("the first day, {since}, comes after the last, {until}");
            Err(Error::new(ErrorKind::Invalid, message, "Swap them."))
        }
        _ => Ok((since, until)),
    }
}

fn parse(day: &str) -> Result<Date> {
    Date::strptime("%Y-%m-%d", day.trim().replace(['/', '.'], "-"))
        .ok()
        .filter(|date| date.year() >= 1000)
        .ok_or_else(|| {
            let remedy = "Write the year first, as in 2026-03-31.";
            Error::new(ErrorKind::Invalid, format!("`{day}` is not a day"), remedy)
        })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_week_starts_on_monday_and_a_day_is_the_zones() {
        let filter = UsageFilter { period: Some(Period::Week), ..UsageFilter::default() };
        let sunday = date(2027, 1, 3);
        assert_eq!(days_of(&filter, sunday), Ok((Some(date(2026, 12, 28)), Some(sunday))));
        let west = TimeZone::fixed(jiff::tz::offset(-8));
        assert_eq!(day_of(3_600_000, &west), date(1969, 12, 31));
        assert!(parse("03/04/26").is_err());
    }
}
