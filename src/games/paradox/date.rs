//! Dates as scripts write them: `1936.1.1`, or `1936.1.1.12` with the hour.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A moment of game time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Date {
    year: i32,
    month: u8,
    day: u8,
    hour: u8,
}

impl Date {
    /// The days of each month. The games have no leap years.
    pub const DAYS: [u8; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

    /// No date comes after this one.
    pub const LAST: Self = Self { year: i32::MAX, month: 12, day: 31, hour: 24 };

    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('.');
        let year = parts.next()?.parse().ok()?;
        let month = parts.next()?.parse().ok().filter(|month| (1..=12).contains(month))?;
        let day = parts.next()?.parse().ok().filter(|day| (1..=31).contains(day))?;
        let hour = parts.next().map_or(Some(0), |hour| hour.parse().ok())?;
        (hour <= 24 && parts.next().is_none()).then_some(Self { year, month, day, hour })
    }

    pub fn year(self) -> i32 {
        self.year
    }

    /// The date without its hour, as the number `yyyymmdd`.
    pub fn day_number(self) -> i32 {
        self.year.clamp(-200_000, 200_000) * 10_000
            + i32::from(self.month) * 100
            + i32::from(self.day)
    }

    /// Whether the day exists in the game's calendar. Scripts also name days such as 30 February.
    pub fn is_on_calendar(self) -> bool {
        self.year >= 1 && self.day <= Self::DAYS[usize::from(self.month) - 1]
    }

    /// Sets the hour to noon if the date has none.
    pub fn or_at_noon(self) -> Self {
        Self { hour: if self.hour == 0 { 12 } else { self.hour }, ..self }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.year, self.month, self.day)?;
        if self.hour == 0 { Ok(()) } else { write!(f, ".{}", self.hour) }
    }
}

#[cfg(test)]
mod tests {
    use super::Date;

    #[test]
    fn dates_order_by_time_not_by_spelling() {
        assert!(Date::parse("1936.2.1").unwrap() < Date::parse("1936.10.1").unwrap());
        assert!(Date::parse("1936.1.1").unwrap() < Date::parse("1936.01.01.12").unwrap());
        for text in ["1936", "1936.1", "1936.13.1", "1.1.1.1.1", "a.b.c"] {
            assert_eq!(Date::parse(text), None);
        }
    }
}
