//! Edits to localisation.

use std::collections::BTreeMap;

use super::{Workspace, codes};
use crate::diagnostic::Result;
use crate::files::{Encoding, Text};
use crate::games::paradox::localisation::phrases;
use crate::games::paradox::{Document, Span, table};

/// Every localisation file whose text holds one of these words, or one that starts so.
pub(crate) fn files_with(files: &Workspace, words: &[&str]) -> Result<Vec<Document>> {
    files.search(&["localisation"], "yml", |file| {
        words.iter().any(|word| file.text.content.contains(word))
    })
}

/// A text as a localisation file holds it.
pub(crate) fn quoted(text: &str) -> Result<String> {
    if text.contains(char::is_control) {
        return Err(codes::FIELD_TEXT_INVALID
            .say(format!("a name cannot hold a line break or a tab: {text:?}")));
    }
    let encloses =
        |open, close| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    if text.contains(['§', '£']) || encloses('$', '$') || encloses('[', ']') {
        let message = format!("the game would take part of the name {text:?} for markup");
        return Err(codes::FIELD_TEXT_INVALID.say(message).remedy("leave out §, £, $…$ and […]"));
    }
    Ok(format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Sets a key's text in one file, which is made if need be. `language` is such as `l_english`.
pub(crate) fn set(
    files: &mut Workspace,
    path: &str,
    language: &str,
    key: &str,
    text: &str,
) -> Result<()> {
    let quoted = quoted(text)?;
    let Some(file) = files.document(path)?.filter(|file| table::rows(file).next().is_some()) else {
        return files.save(
            path,
            &Text::new(format!("{language}:\n {key}:0 {quoted}\n"), Encoding::Utf8, true),
        );
    };
    let mut all = phrases(&file, |_| true);
    all.retain(|(_, phrase)| phrase.language == language);
    files.splice(&file, |splices| {
        match (all.iter().find(|phrase| phrase.0 == key), all.last()) {
            (Some((_, old)), _) => {
                let row = old.place.span.range();
                let line = &splices.content()[row.clone()];
                let open = line.find('"').unwrap_or(line.len());
                let length = crate::games::paradox::localisation::value(&line[open + 1..]).len();
                splices.replace(
                    Span::new(row.start + open, row.end.min(row.start + open + length + 2)),
                    quoted,
                );
            }
            (None, Some((_, last))) => {
                let row = last.place.span.range();
                let start = row.end - splices.content()[row.clone()].trim_start().len();
                splices.insert_after(Span::new(start, row.end), &format!("{key}:0 {quoted}"));
            }
            (None, None) => splices.append_line(&format!(" {key}:0 {quoted}")),
        }
        Ok(())
    })
}

/// The place and value of each number that ends a prefix, as in `STATE_12` and `GER_STATE_12_old`.
fn numbered<'a>(
    line: &'a str,
    prefixes: &'a [&str],
) -> impl Iterator<Item = (std::ops::Range<usize>, u32)> {
    prefixes.iter().flat_map(|prefix| line.match_indices(prefix)).filter_map(|(at, prefix)| {
        let start = at + prefix.len();
        let end = start + line[start..].bytes().take_while(u8::is_ascii_digit).count();
        let is_whole = !line[..at].ends_with(char::is_alphanumeric)
            && !line[end..].starts_with(char::is_alphanumeric);
        Some((start..end, line[start..end].parse().ok().filter(|_| is_whole)?))
    })
}

/// Renumbers the keys with these prefixes, and mentions of them, in every language. The keys of an
/// ID that maps to `None` are removed.
pub(crate) fn renumber(
    files: &mut Workspace,
    prefixes: &[&str],
    ids: &BTreeMap<u32, Option<u32>>,
) -> Result<()> {
    let mut taken = BTreeMap::new();
    for file in files_with(files, prefixes)? {
        for (key, phrase) in phrases(&file, |key| numbered(key, prefixes).next().is_some()) {
            for (place, id) in numbered(&key, prefixes) {
                let Some(new) = ids.get(&id).copied().unwrap_or(Some(id)) else { continue };
                let renamed = format!("{}{new}{}", &key[..place.start], &key[place.end..]);
                if *taken.entry((phrase.language.clone(), renamed.clone())).or_insert(id) != id {
                    let message = format!("two texts would have the key `{renamed}`");
                    return Err(
                        file.at(phrase.place.line, codes::LOCALISATION_KEY_COLLISION.say(message))
                    );
                }
            }
        }
        files.splice(&file, |splices| {
            for row in table::lines(&file).filter(|row| !row.text.trim_start().starts_with('#')) {
                let (start, key_end) =
                    (row.place.span.range().start, row.text.find(':').unwrap_or(0));
                for (place, id) in numbered(row.text, prefixes) {
                    let is_key = place.end <= key_end;
                    let is_mention = row.text[..place.start].matches('$').count() % 2 == 1;
                    match ids.get(&id) {
                        Some(Some(new)) if is_key || is_mention => {
                            splices.replace(Span::new(start + place.start, start + place.end), new);
                        }
                        Some(None) if is_key => splices.remove(row.place.span),
                        _ => {}
                    }
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}
