//! `localisation/**.yml`: the names that players see. The files only look like YAML.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::layers::has_extension;
use super::{Document, Documents, Layers, Place, codes, table};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Encoding, path};
use crate::order::Order;
use crate::parallel;

pub(crate) const ENGLISH: &str = "l_english";

/// One key's text in one language.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Phrase {
    /// The language as the file's header spells it, such as `l_english`.
    pub language: String,
    pub text: String,
    pub place: Place,
}

/// Texts by key. Each key's list has English first. Within a language, the text that the game uses
/// is first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Localisation(BTreeMap<String, Vec<Phrase>>);

impl Localisation {
    /// Reads the wanted keys of every language. Only files that have one are added to `documents`.
    ///
    /// A file under a `replace` folder wins, then the upper layer, then the earlier file and line.
    pub fn load(
        layers: &Layers,
        wanted: impl Fn(&str) -> bool + Sync,
        documents: &mut Documents,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let read = |path: &str| -> Result<_> {
            let Some(document) = Document::read(layers, path)? else { return Ok(None) };
            let phrases = phrases(&document, &wanted);
            Ok((!phrases.is_empty()).then_some((document, phrases)))
        };
        let entries = layers.files("localisation", "yml")?;
        let files: Vec<_> = parallel::map(&entries, |entry| read(&entry.path));
        let mut files =
            files.into_iter().filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
        files.order_by_key(|(document, _)| priority(document));
        let mut keys = BTreeMap::<_, Vec<_>>::new();
        for (document, phrases) in files {
            findings.extend(unreadable(&document, &phrases[0].1));
            let file = documents.add(document);
            for (key, mut phrase) in phrases {
                phrase.place.file = file;
                keys.entry(key).or_default().push(phrase);
            }
        }
        for phrases in keys.values_mut() {
            phrases.order_by_key(|phrase| phrase.language != ENGLISH);
        }
        Ok(Self(keys))
    }

    /// Reads one file again after it was changed, added or removed.
    pub fn reread(
        &mut self,
        layers: &Layers,
        path: &str,
        wanted: &dyn Fn(&str) -> bool,
        documents: &mut Documents,
    ) -> Result<()> {
        let old = documents.find(&path::fold(path));
        self.0.retain(|_, texts| {
            texts.retain(|phrase| Some(phrase.place.file) != old);
            !texts.is_empty()
        });
        let document = Document::read(layers, path)?.filter(|_| has_extension(path, "yml"));
        let Some(document) = document else { return Ok(()) };
        let found = phrases(&document, wanted);
        if found.is_empty() && old.is_none() {
            return Ok(());
        }
        let file = documents.put(old, document);
        let ranks: Vec<_> = documents.iter().map(|file| (priority(file), &file.path)).collect();
        let rank = |phrase: &Phrase| (phrase.language != ENGLISH, ranks[phrase.place.file.index()]);
        for (key, mut phrase) in found {
            phrase.place.file = file;
            let texts = self.0.entry(key).or_default();
            let at = texts.partition_point(|other| rank(other) <= rank(&phrase));
            texts.insert(at, phrase);
        }
        Ok(())
    }

    /// Every text of a key.
    pub fn all(&self, key: &str) -> &[Phrase] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    /// The English text of a key, or else that of the first language that has one.
    pub fn name(&self, key: &str) -> Option<&str> {
        self.all(key).first().map(|phrase| phrase.text.as_str())
    }
}

/// Of the files that define a key, the game uses the one for which this is lowest.
fn priority(file: &Document) -> (bool, usize) {
    (!path::fold(&file.path).contains("/replace/"), file.layer)
}

fn unreadable(document: &Document, first: &Phrase) -> Option<Diagnostic> {
    let cause = match (document.text.encoding, document.text.bom) {
        (Encoding::Windows1252, _) => "the file is not valid UTF-8",
        (Encoding::Utf8, false) => "the file has no byte order mark",
        _ if first.language.is_empty() => "the file does not start with its language",
        _ => return None,
    };
    Some(document.at(1, codes::LOCALISATION_ENCODING.say(cause)))
}

/// The wanted keys of one file, in its order.
pub(crate) fn phrases(document: &Document, wanted: impl Fn(&str) -> bool) -> Vec<(String, Phrase)> {
    let (mut found, mut language) = (Vec::new(), "");
    for row in table::lines(document) {
        let Some((key, rest)) = row.text.split_once(':') else { continue };
        let key = key.trim();
        if key.starts_with('#') {
            continue;
        }
        if key.starts_with("l_") && rest.split('#').next().is_some_and(|r| r.trim().is_empty()) {
            language = key;
        } else if wanted(key)
            && let Some((_, quoted)) = rest.split_once('"')
        {
            let (language, text) = (language.to_owned(), unescaped(value(quoted)));
            found.push((key.to_owned(), Phrase { language, text, place: row.place }));
        }
    }
    found
}

/// Unescapes `\"` and `\\`. Other escapes, such as `\n`, are left for the game.
fn unescaped(text: &str) -> String {
    if !text.contains('\\') {
        return text.to_owned();
    }
    text.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

/// Returns the text after an opening quote, which may contain pairs of quotes. It ends at the first
/// unpaired quote that is followed by a comment. Failing that, it ends at the line's last quote, or
/// at the end of the line.
pub(super) fn value(rest: &str) -> &str {
    let is_escaped = |at: usize| (at - rest[..at].trim_end_matches('\\').len()) % 2 == 1;
    let mut closing =
        rest.match_indices('"').map(|(at, _)| at).filter(|&at| !is_escaped(at)).step_by(2);
    let commented = closing.find(|&at| rest[at + 1..].trim_start().starts_with('#'));
    commented.or_else(|| rest.rfind('"')).map_or(rest.trim_end(), |end| &rest[..end])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;

    #[test]
    fn inner_quotes_are_text_and_replace_folders_win() {
        let english = "\u{feff}l_english: # names\n A:0 \"The \"Old\" Town\" # a \"note\"\n\
            B: \"open\n #C:0 \"no\"\n D:1 \"No. #1\"\n E:0 \"first\"";
        let files = Memory::from_iter([
            ("localisation/a_l_french.yml", "\u{feff}l_french:\n E:0 \"premier\""),
            ("localisation/b_l_english.yml", english),
            ("localisation/replace/c_l_english.yml", "\u{feff}l_english:\n E:0 \"second\""),
        ]);
        let (layers, mut findings) = (Layers::new(&files, &[]).unwrap(), Vec::new());
        let names = Localisation::load(&layers, |_| true, &mut Documents::default(), &mut findings)
            .unwrap();
        assert_eq!(
            ["A", "B", "C", "D", "E"].map(|key| names.name(key).unwrap_or("-")),
            ["The \"Old\" Town", "open", "-", "No. #1", "second"]
        );
        assert_eq!((names.all("E").len(), findings), (3, vec![]));
    }
}
