//! The map editor's back end for a mod of a Paradox game. Each gesture becomes operations of a
//! rewrite, which are applied to a draft that stays in memory.

mod backend;
mod export;
mod remedies;
pub(crate) mod shapes;

use std::collections::BTreeSet;

use serde_json::Value;

pub(crate) use backend::open;
pub(crate) use remedies::remedy_in;

use super::Layers;
use super::check::QuickFamily;
use super::edit::Editable;
use super::gazetteer::Gazetteer;
use crate::bind::schema::snake_case;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::games::map_editor::{Change, Field, Gesture, Handle, Repair, Tool, refusal};
use crate::games::paradox::backdrops::Backdrop;
use crate::order::Order;
use crate::view::navigator::PageData;

/// What a game supplies so that its maps can be edited by mouse.
pub(crate) trait Gestures: Editable<Scratch: Send> {
    /// The name of its Lua module.
    const MODULE: &'static str;

    /// What the view needs besides the map, such as the countries.
    type Context: Send;

    fn read_context(&self, layers: &Layers) -> Result<Self::Context>;

    /// Brings the context up to date after these paths were edited.
    fn refresh_context(
        &self,
        _context: &mut Self::Context,
        _layers: &Layers,
        _edited: &BTreeSet<String>,
    ) -> Result<()> {
        Ok(())
    }

    /// The navigator's data, without the layers of the [`Self::backdrops`].
    fn page_data(&self, context: &Self::Context, findings: &[Diagnostic]) -> Result<PageData>;

    fn backdrops(&self, layers: &Layers) -> [Backdrop; 3];

    /// The checks that are quick enough to follow every edit.
    fn quick_families() -> Vec<QuickFamily<Self>>;

    /// Whether a finding is about an ID that a merge freed, which the end of the request fills.
    fn is_about_freed_id(_finding: &Diagnostic) -> bool {
        false
    }

    /// Whether a refusal only asks for leave to copy scripts of the game or a dependency into the mod.
    fn needs_copies(_refusal: &Diagnostic) -> bool {
        false
    }

    /// A remedy that the user of a mouse can follow, if a finding's remedy speaks of a request.
    fn mouse_remedy(finding: &Diagnostic) -> Option<&'static str>;

    fn tools(&self, context: &Self::Context) -> Vec<Tool>;

    fn repairs() -> Vec<Repair>;

    fn form(&self, context: &Self::Context, kind: &str, id: &str) -> Vec<Field>;

    fn handles(&self, gesture: &Gesture) -> Vec<Handle>;

    fn translate(&self, context: &Self::Context, gesture: &Gesture) -> Result<Change>;

    /// What an operation takes for granted, besides which provinces its IDs mean: the records that
    /// its other IDs mean, and the values that it replaces as a whole.
    fn premise(&self, _operation: &Value) -> Value {
        Value::Null
    }
}

pub(crate) fn repair(key: &'static str, label: &'static str, rules: &[Rule]) -> Repair {
    Repair { key, label, codes: rules.iter().map(|rule| rule.code).collect() }
}

/// A change of one operation.
pub(crate) fn single(title: impl Into<String>, operation: Value) -> Result<Change> {
    Ok(Change::new(title, vec![operation]))
}

/// "Bavaria" for one record, and "3 states" for more. `nouns` is the plural.
pub(crate) fn one_or_many(first: String, count: usize, nouns: &str) -> String {
    if count == 1 { first } else { format!("{count} {nouns}") }
}

/// The entries of a menu whose values are shown with spaces for their underscores.
pub(crate) fn menu<'a>(values: impl IntoIterator<Item = &'a str>) -> Vec<[String; 2]> {
    values.into_iter().map(|value| [value.to_owned(), value.replace('_', " ")]).collect()
}

/// A menu with one more entry at its start.
pub(crate) fn headed(value: &str, label: &str, rest: &[[String; 2]]) -> Vec<[String; 2]> {
    [&[[value.to_owned(), label.to_owned()]][..], rest].concat()
}

/// The text of the field `name`, which may not be empty.
pub(crate) fn given_name(gesture: &Gesture) -> Result<&str> {
    Some(gesture.text("name"))
        .filter(|name| !name.is_empty())
        .ok_or_else(|| refusal("the name is empty").remedy("type a name"))
}

/// The key and the value of the one field that changed on a card.
pub(crate) fn changed_field(gesture: &Gesture) -> Result<(&str, &Value)> {
    let field = gesture.values.iter().next().ok_or_else(|| refusal("no field has changed"))?;
    Ok((field.0.as_str(), field.1))
}

/// The country tags in a text such as "GER, aus".
pub(crate) fn tags(text: &str) -> Vec<String> {
    let words = text.split([',', ' ', ';']).filter(|word| !word.is_empty());
    words.map(str::to_uppercase).collect()
}

/// The menu of some countries, sorted by name.
pub(crate) fn countries(gazetteer: &Gazetteer, tags: BTreeSet<&str>) -> Vec<[String; 2]> {
    let mut choices = Vec::new();
    for tag in tags {
        let label = gazetteer.country_name(tag).map(|name| format!("{name} ({tag})"));
        choices.push([tag.to_owned(), label.unwrap_or_else(|| tag.to_owned())]);
    }
    choices.order_by(|a, b| a[1].cmp(&b[1]));
    choices
}

/// The title of a change on a card, such as "Set base tax of Paris to 5".
pub(crate) fn setting_title(key: &str, subject: &str, value: &Value) -> String {
    let what = snake_case(key.rsplit(':').next().unwrap_or(key)).replace('_', " ");
    match value {
        Value::String(text) if text.is_empty() => format!("Clear {what} of {subject}"),
        Value::String(text) => format!("Set {what} of {subject} to {text}"),
        _ => format!("Set {what} of {subject} to {value}"),
    }
}
