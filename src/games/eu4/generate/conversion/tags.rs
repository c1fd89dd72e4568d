//! Which tags a country may have.

use crate::diagnostic::{Diagnostic, Result};

/// The tags of the game's countries in version 1.37.
const STOCK: &str = include_str!("tags.txt");
/// The game's three special countries, words of the script language, and names that Windows reserves.
/// Modding guides list CAR, SUM and VAN too, but published mods have countries with those tags.
const RESERVED: &str =
    "REB PIR NAT ADD ADM AND ART AUX CAV CON DIP HAS HRE INF MIL NOT NUL PRN RGB YES";
/// With two digits, these letters are the tags of colonies, client states and other countries that the
/// game makes during a campaign.
const NUMBERED_BY_GAME: &[u8] = b"CDEFKOT";
/// The first letters of the tags of a painted map's made-up countries.
pub(super) const FREE_LETTERS: &[u8] = b"ABGHJLMNPQ";

pub(super) fn is_stock(tag: &str) -> bool {
    STOCK.split_whitespace().any(|stock| stock == tag)
}

/// The tag of the made-up country at an index, from A01 on.
pub(super) fn numbered(index: usize) -> Option<String> {
    Some(format!("{}{:02}", char::from(*FREE_LETTERS.get(index / 99)?), index % 99 + 1))
}

/// Why no country can have a tag.
pub(crate) fn fault(tag: &str) -> Option<&'static str> {
    let is_plain = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    match tag.as_bytes() {
        _ if RESERVED.split_whitespace().any(|word| word == tag) => {
            Some("the game reserves this tag")
        }
        [letter, b'0'..=b'9', b'0'..=b'9'] if NUMBERED_BY_GAME.contains(letter) => {
            Some("the game gives this tag to a country that it makes during a campaign")
        }
        [b'A'..=b'Z', second, third] if is_plain(second) && is_plain(third) => None,
        _ => Some("a tag is three capital letters or digits, with a letter first"),
    }
}

pub(super) fn refusal(tag: &str, cause: &str, remedy: impl Into<String>) -> Diagnostic {
    Diagnostic::error("EU4_COUNTRY_INVALID", format!("country `{tag}`: {cause}"))
        .remedy(remedy)
        .blaming("tag")
        .blaming_value(&tag)
}

/// Refuses a malformed or reserved tag, and suggests a similar one that is not among those `in_use`.
pub(super) fn check(tag: &str, in_use: &dyn Fn(&str) -> bool) -> Result<()> {
    let Some(cause) = fault(tag) else { return Ok(()) };
    let letters = tag.chars().filter(char::is_ascii_alphanumeric).chain(['X'; 3]);
    let whole = letters.take(3).collect::<String>().to_ascii_uppercase();
    let similar = ('A'..='Z').map(|last| format!("{}{last}", &whole[..2]));
    let is_free = |other: &String| fault(other).is_none() && !is_stock(other) && !in_use(other);
    let near = std::iter::once(whole.clone()).chain(similar).find(is_free);
    let hint = near.map(|near| format!(", such as `{near}`")).unwrap_or_default();
    Err(refusal(tag, cause, format!("give the country another `tag`{hint}")))
}
