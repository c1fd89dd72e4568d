//! What a recipe is evaluated with.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::api::Api;
use super::limits::Limits;
use crate::engine::{Cancel, Inputs};

pub(crate) struct Setup {
    pub inputs: Arc<Inputs>,
    /// The recipe's file name.
    pub recipe: String,
    /// The recipe's text, if it is not read from the file.
    pub text: Option<Arc<str>>,
    pub api: Arc<Api>,
    /// The name that each library gives itself, by its root.
    pub library_names: BTreeMap<String, String>,
    /// The user's `--set` values.
    pub set: BTreeMap<String, String>,
    pub limits: Limits,
    pub cancel: Cancel,
}
