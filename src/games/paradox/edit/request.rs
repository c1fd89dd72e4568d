//! A request: a list of operations, each checked against the schema of its kind.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::codes;
use crate::bind::{self, Dialect, schema};
use crate::diagnostic::{Diagnostic, Result};

/// Operations to apply in order, all or none.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Request {
    #[schemars(length(min = 1, max = 10_000))]
    pub operations: Vec<Value>,
    /// How many times the comparison picture is enlarged. Default: 1.
    #[schemars(range(min = 1, max = 16))]
    pub diff_scale: Option<u32>,
    /// A name for this request. Sending the same request again under this name changes nothing.
    #[schemars(length(min = 1, max = 256))]
    pub _request_key: Option<String>,
    /// Accepted and ignored.
    pub _workspace_id: Option<String>,
    /// Accepted and ignored.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
}

/// The fields that every operation has, in addition to those of its kind.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Head {
    /// A name that no other operation of the request has.
    #[schemars(length(min = 1, max = 256))]
    pub id: String,
    pub kind: String,
    /// What the operation is for.
    #[schemars(length(max = 1000))]
    pub summary: Option<String>,
}

/// A type that defines an operation's JSON form, its schema and the argument of its Lua method.
pub(crate) trait Fields: DeserializeOwned + JsonSchema + 'static {}

impl<T: DeserializeOwned + JsonSchema + 'static> Fields for T {}

/// Distinguishes a null from a field that is left out.
pub(crate) fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    value: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

/// Builds a game's `fix` operation for the repairs that the command line names. An empty list means
/// all of them.
pub(crate) fn repairs<T: Fields>(only: &[String]) -> Result<T> {
    let fields = if only.is_empty() { json!({}) } else { json!({ "only": only }) };
    parse(fields).map_err(|error| Diagnostic { code: "USAGE".into(), ..error })
}

/// Checks a request or a part of it against its type's schema, and converts it.
pub(crate) fn parse<T: Fields>(json: Value) -> Result<T> {
    bind::read(bind::from_json(json, true), Dialect::Json)
        .map_err(|error| invalid(error.with_path()))
}

/// Gives the error of a wrong field the code that it has in requests.
pub(crate) fn invalid(error: Diagnostic) -> Diagnostic {
    let remedy = error.remedy.clone().unwrap_or_else(|| codes::REQUEST_INVALID.fix.to_owned());
    codes::REQUEST_INVALID.adopt(error).remedy(remedy)
}

impl Request {
    pub fn parse(json: Value) -> Result<Self> {
        parse(json).map_err(|error| error.concerning("the request"))
    }

    /// Splits each operation into its head and its other fields. `kinds` are the kinds that the
    /// game knows.
    pub fn split(&self, kinds: &[&str]) -> Result<Vec<(Head, Value)>> {
        let mut ids = HashSet::new();
        let split = |operation: &Value| {
            let mut fields = operation.as_object().cloned().unwrap_or_default();
            let head: Map<_, _> = ["id", "kind", "summary"]
                .into_iter()
                .filter_map(|name| fields.shift_remove_entry(name))
                .collect();
            let head: Head = parse(head.into())?;
            if !kinds.contains(&head.kind.as_str()) {
                return Err(invalid(bind::unknown_name("kind", &head.kind, kinds)));
            }
            if !ids.insert(head.id.clone()) {
                return Err(
                    codes::OPERATION_ID_DUPLICATE.say(format!("the id `{}` is taken", head.id))
                );
            }
            Ok((head, fields.into()))
        };
        let numbered = (1..).zip(self.operations.iter().map(split));
        numbered
            .map(|(at, split): (u32, _)| {
                split.map_err(|error| error.concerning(&format!("operation {at}")))
            })
            .collect()
    }

    /// The schema of a request, given each kind's name and schema.
    pub fn schema<'a>(kinds: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        let head = schema::of::<Head>();
        let whole = |(kind, mut fields): (&str, Value)| {
            let mut properties = head["properties"].as_object().cloned().unwrap_or_default();
            properties["kind"] = json!({ "type": "string", "const": kind });
            properties.extend(fields["properties"].as_object().cloned().unwrap_or_default());
            let required = [&head, &fields]
                .map(|schema| schema["required"].as_array().cloned().unwrap_or_default());
            (fields["properties"], fields["required"]) =
                (properties.into(), required.concat().into());
            fields
        };
        let mut request = schema::of::<Self>();
        request["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
        request["properties"]["operations"]["items"] =
            json!({ "oneOf": kinds.into_iter().map(whole).collect::<Vec<_>>() });
        request
    }
}
