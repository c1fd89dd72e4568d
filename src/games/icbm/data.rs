//! The game's other text files: units, technologies and scripts. Only their words, strings and
//! `USE` lines are parsed.

use std::collections::BTreeSet;

use super::layers::{Layers, Role, Use};
use super::syntax::Page;
use super::syntax::lexer::{self, Token};
use crate::diagnostic::Result;

/// A file, and all that it reads with `USE` in any branch of an `IF`.
pub(crate) struct DataFiles {
    /// Each file, with the role of the layer that it was found in.
    pub pages: Vec<(Role, Page)>,
    /// Whether all the files were found.
    pub is_whole: bool,
}

/// The tokens of a file, skipping any extra byte order marks.
pub(crate) fn tokens(page: &Page) -> impl Iterator<Item = Token<'_>> {
    let text = page.content();
    lexer::tokens(text, text.len() - text.trim_start_matches('\u{FEFF}').len()..text.len())
}

/// The form and the path of the `USE` that these tokens start with, if they do.
fn use_at<'a>(tokens: &[Token<'a>]) -> Option<(Use<'a>, &'a str)> {
    let (_, rest) = tokens.split_first().filter(|(first, _)| first.is_word("USE"))?;
    let mut rest = rest.iter().filter(|token| !token.is_word("REPLACE"));
    let (form, path) = match rest.next()? {
        word if word.is_word("PREVIOUS") => (Use::Previous, rest.next()?),
        word if word.is_word("ORIGINAL") => (Use::Original, rest.next()?),
        word if word.is_word("MOD") => (Use::Mod(rest.next()?.text), rest.next()?),
        path => (Use::Current, path),
    };
    path.is_string().then_some((form, path.text))
}

impl DataFiles {
    pub fn read(layers: &Layers, path: &str) -> Result<Self> {
        let mut files = Self { pages: Vec::new(), is_whole: true };
        let (mut waiting, mut seen) = (vec![layers.file(path)?], BTreeSet::new());
        while let Some(found) = waiting.pop() {
            files.is_whole &= found.is_some();
            let Some(found) = found.filter(|found| seen.insert((found.depth, found.path.clone())))
            else {
                continue;
            };
            let page = found.page()?;
            let all: Vec<_> = tokens(&page).collect();
            for (form, wanted) in (0..all.len()).filter_map(|at| use_at(&all[at..])) {
                waiting.push(layers.used(form, wanted, found.depth)?);
            }
            files.pages.push((found.role, page));
        }
        Ok(files)
    }

    /// Each string that directly follows this word.
    pub fn names(&self, word: &str) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for (_, page) in &self.pages {
            let all: Vec<_> = tokens(page).collect();
            let named = all.array_windows().filter(|[a, b]| a.is_word(word) && b.is_string());
            names.extend(named.map(|[_, name]| name.text));
        }
        names
    }
}
