//! The name of a new state: its key, and the text that players see.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{Encoding, path};
use crate::games::hoi4::codes::STATE_LOCALISATION_MISSING;
use crate::games::hoi4::rewrite::{Draft, codes};
use crate::games::paradox::edit::{Need, names, require_word};
use crate::games::paradox::localisation::{ENGLISH, phrases};
use crate::games::paradox::{Document, table};
use crate::order::Order;

/// The file is under `replace`, because the game may use the same key for one of its states.
const NEW_NAMES: &str = "localisation/english/replace/new_states_l_english.yml";

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "lowercase")]
pub(super) enum Localisation {
    /// Use the text that the key already has.
    Existing {
        language: Option<String>,
    },
    Upsert {
        language: Option<String>,
        value: String,
        file: Option<String>,
    },
}

impl Localisation {
    fn sets_other_language(&self) -> bool {
        matches!(self, Self::Upsert { language, .. } if language.as_deref().unwrap_or(ENGLISH) != ENGLISH)
    }
}

/// A new state whose name is not written yet. Writing a name reloads the whole map, so an operation
/// that makes many states names them last.
pub(in super::super) struct Unnamed {
    pub id: u32,
    pub source: u32,
    pub(super) key: String,
    pub(super) text: Option<String>,
    pub(super) policy: Option<Localisation>,
    /// Whether the key still has the texts of a merged state.
    pub(super) is_stale: bool,
}

impl Unnamed {
    pub fn name(&self, draft: &mut Draft) -> Result<()> {
        if self.is_stale {
            names::renumber(&mut draft.files, &["STATE_"], &[(self.id, None)].into())?;
        }
        let text = self.text.as_deref();
        match &self.policy {
            None => draft.name_simply(&self.key, text),
            // Use the display name as the English text.
            Some(policy) if text.is_some() && policy.sets_other_language() => {
                draft.name_simply(&self.key, text).and_then(|()| draft.name(&self.key, policy))
            }
            Some(policy) => draft.name(&self.key, policy),
        }
    }
}

impl Draft<'_> {
    /// Returns the file of each definition of a key, with the mod's files first.
    fn definitions(&self, key: &str, language: &str) -> Result<Vec<Document>> {
        let mut found = Vec::new();
        for file in names::files_with(&self.files, &[key])? {
            let texts = phrases(&file, |other| other == key)
                .into_iter()
                .filter(|phrase| phrase.1.language == language);
            found.extend(texts.map(|_| file.clone()));
        }
        found.order_by_key(|file| file.layer);
        Ok(found)
    }

    /// Sets a key's English text to `text`. Without `text`, a key that has no text gets the key
    /// itself.
    pub(in super::super) fn name_simply(&mut self, key: &str, text: Option<&str>) -> Result<()> {
        let found = self.definitions(key, ENGLISH)?;
        let new_file = self.names_file(NEW_NAMES)?;
        let mut paths: Vec<_> =
            found.iter().filter(|file| file.layer == 0).map(|file| file.path.as_str()).collect();
        paths.extend(paths.is_empty().then_some(new_file.as_str()));
        match text.or(found.is_empty().then_some(key)) {
            Some(text) => paths
                .into_iter()
                .try_for_each(|path| names::set(&mut self.files, path, ENGLISH, key, text)),
            None => Ok(()),
        }
    }

    fn name(&mut self, key: &str, policy: &Localisation) -> Result<()> {
        let (Localisation::Existing { language } | Localisation::Upsert { language, .. }) = policy;
        let language = language.as_deref().unwrap_or(ENGLISH);
        require_word(language, "a language", codes::STATE_LOCALISATION_SOURCE_INVALID)?;
        let found = self.definitions(key, language)?;
        if let [first, second, ..] = &found[..]
            && first.layer == second.layer
        {
            let message = format!("`{key}` is defined in {} too", first.label);
            return Err(codes::STATE_LOCALISATION_AMBIGUOUS.say(message).in_file(&second.label));
        }
        let Localisation::Upsert { value, file, .. } = policy else {
            let missing = || {
                STATE_LOCALISATION_MISSING
                    .say_as(Severity::Error, format!("`{key}` has no text in {language}"))
            };
            return found.first().map(drop).ok_or_else(missing);
        };
        let target = match (file.as_deref().map(checked_path).transpose()?, found.first()) {
            (Some(named), Some(found))
                if path::fold(&named) != path::fold(&found.path) && found.layer == 0 =>
            {
                return Err(codes::STATE_LOCALISATION_TARGET_MISMATCH
                    .say(format!("`{key}` is defined here"))
                    .in_file(&found.label));
            }
            (Some(named), _) => named,
            (None, Some(found)) => found.path.clone(),
            (None, None) => {
                return Err(
                    codes::STATE_LOCALISATION_TARGET_REQUIRED.say(format!("`{key}` is a new key"))
                );
            }
        };
        if !self.sees(&Need::Scripts)? {
            self.require_files(&[Need::File(target.clone())])?;
        }
        if let Some(file) = self.files.document(&target)?
            && let Some(first) = table::rows(&file).next()
        {
            if !file.text.bom || file.text.encoding != Encoding::Utf8 {
                return Err(file.at(
                    1,
                    codes::STATE_LOCALISATION_ENCODING_INVALID
                        .say("the file is not UTF-8 with a byte order mark"),
                ));
            } else if first.text.strip_suffix(':').map(str::trim) != Some(language) {
                let message = format!("the file does not start with `{language}:`");
                return Err(file
                    .at(first.place.line, codes::STATE_LOCALISATION_SOURCE_INVALID.say(message)));
            }
        }
        names::set(&mut self.files, &target, language, key, value)
    }
}

fn checked_path(file: &str) -> Result<String> {
    let invalid = || -> Diagnostic {
        codes::STATE_LOCALISATION_TARGET_INVALID.say(format!("{file:?} is not a place for names"))
    };
    let is_fit = |clean: &String| {
        let folded = path::fold(clean);
        folded.starts_with("localisation/")
            && folded.ends_with(".yml")
            && path::check_portable(clean).is_ok()
    };
    path::normalize(file).ok().filter(is_fit).ok_or_else(invalid)
}
