//! Derives the LuaLS type of a serde type from its JSON Schema.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::Types;
use super::convert::list_type;

/// A request field that is accepted for compatibility with other tools, and ignored.
const IGNORED: &str = "workspaceId";

/// Generates a type's schema, with references inlined and unknown fields forbidden.
pub(crate) fn of<T: JsonSchema>() -> Value {
    fn close(schema: &mut schemars::Schema) {
        if schema.get("properties").is_some() {
            schema.insert("additionalProperties".into(), false.into());
        }
        if let Some(format) = schema.remove("format").filter(|_| schema.get("maximum").is_none()) {
            let most = [("uint32", u32::MAX), ("int32", i32::MAX as u32)]
                .into_iter()
                .find(|kind| format == kind.0);
            schema.ensure_object().extend(most.map(|(_, most)| ("maximum".into(), most.into())));
        }
        schema.remove("title");
    }
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
    });
    let settings = settings.with_transform(schemars::transform::RecursiveTransform(close));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

pub(crate) fn snake_case(field: &str) -> String {
    let mut snake = String::new();
    for letter in field.chars() {
        if letter.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The alternatives that a schema allows, each with at most one type besides null.
pub(super) fn forms(schema: &Value) -> Vec<&Value> {
    let choices = [list(&schema["oneOf"]), list(&schema["anyOf"])].into_iter().flatten();
    let forms: Vec<_> = choices.flat_map(forms).collect();
    if forms.is_empty() { vec![schema] } else { forms }
}

/// The JSON types of one form.
pub(super) fn types(form: &Value) -> Vec<&str> {
    list(&form["type"]).iter().chain([&form["type"]]).filter_map(Value::as_str).collect()
}

/// The words that a form allows, if it is a choice of words.
pub(super) fn words(form: &Value) -> impl Iterator<Item = &str> {
    list(&form["enum"]).iter().chain([&form["const"]]).filter_map(Value::as_str)
}

pub(super) fn is_required(form: &Value, field: &str) -> bool {
    list(&form["required"]).iter().any(|name| name == field)
}

/// The schema of the values of an object that has no fixed fields.
pub(super) fn entries(form: &Value) -> &Value {
    form["patternProperties"]
        .as_object()
        .and_then(|all| all.values().next())
        .unwrap_or(&form["additionalProperties"])
}

/// The one value that a schema allows, if it leaves no choice.
///
/// JSON requests must state such values, to show consent. Recipes need not, and editors do not
/// offer them.
pub(super) fn only_value(schema: &Value) -> Option<Value> {
    let mut choices = forms(schema);
    choices.retain(|form| types(form) != ["null"]);
    let [form] = choices[..] else { return None };
    if let [word] = words(form).collect::<Vec<_>>()[..] {
        return Some(word.into());
    }
    let mut fields = Map::new();
    for (name, field) in form["properties"].as_object()? {
        fields.insert(name.clone(), only_value(field)?);
    }
    Some(fields.into())
}

/// Writes the Lua type of a schema. An object whose `title` has a dot becomes a class of that name.
struct Describer<'a> {
    types: &'a mut Types,
    root: &'a Value,
    /// Whether these are an operation's settings, where `false` stands for null.
    is_operation: bool,
}

impl Describer<'_> {
    /// Each field's name, with `?` if it may be left out, its type and its description.
    fn fields(&mut self, form: &Value, is_tagged: bool) -> Vec<[String; 3]> {
        let mut fields = Vec::new();
        for (name, field) in form["properties"].as_object().into_iter().flatten() {
            let is_tag = is_tagged && field["const"].is_string();
            if self.is_operation && (name == IGNORED || !is_tag && only_value(field).is_some()) {
                continue;
            }
            let mark = if is_required(form, name) { "" } else { "?" };
            let doc = field["description"].as_str().unwrap_or_default().replace('\n', " ");
            fields.push([snake_case(name) + mark, self.any(field), doc]);
        }
        fields
    }

    fn class(&mut self, name: &str, form: &Value) {
        let mut text = format!("---@class {name}\n");
        for [field, lua_type, doc] in self.fields(form, false) {
            text += &format!("---@field {field} {lua_type} {doc}\n");
        }
        self.types.define(name, text);
    }

    fn object(&mut self, form: &Value, is_tagged: bool) -> String {
        if let Some(name) = form["title"].as_str().filter(|title| title.contains('.')) {
            self.class(name, form);
            return name.to_owned();
        }
        if !form["properties"].is_object() {
            let key = if form["patternProperties"].is_object() { "integer" } else { "string" };
            return format!("table<{key}, {}>", self.any(entries(form)));
        }
        let mut fields = Vec::new();
        for [name, lua_type, _] in self.fields(form, is_tagged) {
            fields.push(format!("{name}: {lua_type}"));
        }
        format!("{{ {} }}", fields.join(", "))
    }

    fn any(&mut self, schema: &Value) -> String {
        let (choices, mut names) = (forms(schema), Vec::new());
        let is_tagged = choices.iter().filter(|form| form["properties"].is_object()).count() > 1;
        for form in choices {
            if form["$ref"] == "#" {
                names.extend(self.root["title"].as_str().map(str::to_owned));
            }
            for kind in types(form) {
                match kind {
                    "null" if self.is_operation => names.push("false".to_owned()),
                    "null" => {}
                    "string" if words(form).next().is_some() => {
                        names.extend(words(form).map(|word| format!("{word:?}")));
                    }
                    "array" => {
                        let item = list(&form["prefixItems"]).first().unwrap_or(&form["items"]);
                        names.push(list_type(self.any(item)));
                    }
                    "object" => names.push(self.object(form, is_tagged)),
                    plain => names.push(plain.to_owned()),
                }
            }
        }
        if names.is_empty() { "any".to_owned() } else { names.join("|") }
    }
}

/// The type of the Lua table that looks like a type's JSON.
pub(super) fn data_type<T: JsonSchema>(types: &mut Types) -> String {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let root = &settings.into_generator().into_root_schema_for::<T>().to_value();
    Describer { types, root, is_operation: false }.any(root)
}

/// Defines the class of an operation's settings, and returns its type.
pub(crate) fn operation_type(types: &mut Types, class: String, root: &Value) -> String {
    Describer { types, root, is_operation: true }.class(&class, root);
    if root["required"].is_null() { class + "?" } else { class }
}
