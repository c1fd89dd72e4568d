//! The data of a navigator's page, in a form that is quick to compare.

use super::page::json_text;
use super::{Kind, Layer, Navigator, Overlay};

/// The lists as they are in [`PageData::rest`]. No text can hold this, since its quotes would be
/// escaped.
const BLANK_LISTS: &str = "\"kinds\":[],\"layers\":[],\"overlays\":[]";

/// The long lists are kept as values, so that only the items which an edit changes are ever written
/// as JSON.
#[derive(Default)]
pub(crate) struct PageData {
    pub kinds: Vec<Kind>,
    pub layers: Vec<Layer>,
    pub overlays: Vec<Overlay>,
    /// The compact JSON of the whole object, in which those lists are empty.
    pub rest: String,
}

impl PageData {
    pub fn new(mut navigator: Navigator) -> Self {
        let kinds = std::mem::take(&mut navigator.kinds);
        let layers = std::mem::take(&mut navigator.layers);
        let overlays = std::mem::take(&mut navigator.overlays);
        let rest = String::from_utf8(navigator.data(None)).expect("JSON is UTF-8");
        Self { kinds, layers, overlays, rest }
    }

    /// Adds a member to the object.
    pub fn with(mut self, key: &str, value: &serde_json::Value) -> Self {
        self.rest.pop();
        self.rest += &format!(",\"{key}\":{}}}", json_text(value));
        self
    }

    /// The compact JSON that the page carries.
    pub fn json(&self) -> String {
        let (head, tail) = self.rest.split_once(BLANK_LISTS).expect("the data has the lists");
        let (kinds, layers) = (json_text(&self.kinds), json_text(&self.layers));
        let overlays = json_text(&self.overlays);
        format!("{head}\"kinds\":{kinds},\"layers\":{layers},\"overlays\":{overlays}{tail}")
    }
}
