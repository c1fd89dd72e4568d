//! A value as `show`, `eval` and the preview present it: as text, as JSON and as pictures.

use serde_json::{Map, Value as Json, json};

use super::api::Api;
use crate::engine::{Job, Key, Object, Value};
use crate::geo::Shapes;
use crate::raster::{Heights, Image, Labels, Mask};
use crate::view::sketch::{self, Sketch};
use crate::world::{Cover, Provinces};

/// The most pictures that are drawn of one value and its files.
const MOST_PICTURES: usize = 32;
/// How far userdata is followed through its fields and methods.
const MOST_DEPTH: usize = 4;
/// Userdata with no field to draw is drawn through the first of these methods that works.
const DRAWING_METHODS: [&str; 8] =
    ["image", "labels", "shapes", "dry", "ground", "outlines", "territory", "borders"];

#[derive(Default)]
pub(crate) struct Shown {
    /// The value as `print` gives it. It is empty for no value.
    pub text: String,
    pub value: Json,
    /// Each picture, with the keys that lead to it in the value, or with its file's path.
    pub pictures: Vec<(String, Sketch)>,
    /// How many more pictures there are.
    pub undrawn: usize,
    /// The calls that give more of a value which is userdata.
    pub methods: Vec<String>,
    /// The files that were written, by path.
    pub files: Vec<(String, Vec<u8>)>,
}

struct Viewer<'a> {
    api: &'a Api,
    job: &'a Job,
    shown: Shown,
    /// Set while reading the fields of userdata that has been drawn as a whole.
    is_drawn: bool,
}

impl Shown {
    pub(super) fn new(
        api: &Api,
        job: &Job,
        (value, text): (&Value, String),
        files: Vec<(String, Vec<u8>)>,
    ) -> Self {
        let mut viewer = Viewer { api, job, shown: Self::default(), is_drawn: false };
        let json = viewer.value(value, "", 0);
        for (path, bytes) in &files {
            viewer.draw_file(path, bytes);
        }
        let class =
            if let Value::Object(data) = value { api.class(data.type_name()) } else { None };
        let readers = class.iter().flat_map(|class| &class.methods).filter(|method| !method.edits);
        let methods = readers.map(|method| method.usage()).collect();
        Self { text, value: json, methods, files, ..viewer.shown }
    }
}

fn within(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

impl Viewer<'_> {
    fn add(&mut self, path: &str, draw: &dyn Fn() -> Option<Sketch>) {
        if self.is_drawn {
            return;
        }
        if self.shown.pictures.len() == MOST_PICTURES {
            self.shown.undrawn += 1;
        } else if let Some(sketch) = draw() {
            self.shown.pictures.push((path.to_owned(), sketch));
        }
    }

    fn draw_file(&mut self, path: &str, bytes: &[u8]) {
        if image::guess_format(bytes).is_ok_and(|format| format.reading_enabled()) {
            self.add(path, &|| Some(sketch::image(&Image::decode(bytes).ok()?)));
        }
    }

    /// Returns a value's JSON, and draws all that can be drawn of it.
    fn value(&mut self, value: &Value, path: &str, depth: usize) -> Json {
        match value {
            Value::Nil => Json::Null,
            Value::Bool(value) => json!(value),
            Value::Int(number) => json!(number),
            Value::Float(number) if number.is_finite() => json!(number),
            Value::Float(number) => json!(number.to_string().to_lowercase()),
            Value::Step(name) => json!({ "type": "Step", "name": &**name }),
            Value::Text(bytes) => match str::from_utf8(bytes) {
                Ok(text) => json!(text),
                Err(_) => {
                    self.draw_file(path, bytes);
                    json!({ "type": "bytes", "length": bytes.len() })
                }
            },
            Value::Table(table) => {
                let (mut list, mut fields) = (Vec::new(), Map::new());
                for (index, item) in table.list.iter().enumerate() {
                    list.push(self.value(item, &within(path, &(index + 1).to_string()), depth));
                }
                if table.fields.is_empty() {
                    return Json::Array(list);
                }
                // JSON has only text keys. Another key gets brackets if a text key has its name.
                let name_of = |key: &Key, fields: &Map<String, Json>| {
                    let mut name = key.to_string();
                    let is_of_another = |name: &str| {
                        let text = Key::Text(name.as_bytes().to_vec());
                        text != *key && table.fields.contains_key(&text)
                    };
                    while fields.contains_key(&name) || is_of_another(&name) {
                        name = format!("[{name}]");
                    }
                    name
                };
                for (index, item) in list.into_iter().enumerate() {
                    let name = name_of(&Key::Int(index as i64 + 1), &fields);
                    fields.insert(name, item);
                }
                for (key, item) in &table.fields {
                    let key = name_of(key, &fields);
                    let item = self.value(item, &within(path, &key), depth);
                    fields.insert(key, item);
                }
                Json::Object(fields)
            }
            Value::Object(object) => self.object(object.clone(), path, depth),
        }
    }

    fn count(&self) -> usize {
        self.shown.pictures.len() + self.shown.undrawn
    }

    fn object(&mut self, mut object: Object, path: &str, depth: usize) -> Json {
        let (api, before) = (self.api, self.count());
        if let Some(image) = object.get::<Image>() {
            self.add(path, &|| Some(sketch::image(image)));
        } else if let Some(mask) = object.get::<Mask>() {
            self.add(path, &|| Some(sketch::mask(mask)));
        } else if let Some(labels) = object.get::<Labels>() {
            self.add(path, &|| Some(sketch::labels(labels, &|_| false)));
        } else if let Some(heights) = object.get::<Heights>() {
            self.add(path, &|| Some(sketch::heights(heights)));
        } else if let Some(shapes) = object.get::<Shapes>() {
            self.add(path, &|| Some(sketch::shapes(shapes)));
        } else if let Some(provinces) = object.get::<Provinces>() {
            let is_water = |id: u32| {
                let province = provinces.list.get(id as usize - 1);
                province.is_some_and(|province| province.cover != Cover::Land)
            };
            self.add(path, &|| Some(sketch::labels(&provinces.ids, &is_water)));
        }
        let is_drawn = self.count() > before;
        let mut fields = Map::new();
        fields.insert("type".to_owned(), json!(object.type_name()));
        let Some(class) = api.class(object.type_name()).filter(|_| depth < MOST_DEPTH) else {
            return Json::Object(fields);
        };
        let was_drawn = std::mem::replace(&mut self.is_drawn, is_drawn);
        self.is_drawn |= was_drawn;
        for field in &class.fields {
            let values = field.call(self.job, Some(&mut object), Vec::new()).unwrap_or_default();
            if let Some(value) = values.first() {
                let value = self.value(value, &within(path, field.name), depth + 1);
                fields.insert(field.name.to_owned(), value);
            }
        }
        self.is_drawn = was_drawn;
        for name in DRAWING_METHODS {
            let method = class.methods.iter().find(|method| method.name == name && !method.edits);
            if let Some(method) = method.filter(|_| self.count() == before)
                && let Ok(values) = method.call(self.job, Some(&mut object), Vec::new())
                && let Some(Value::Object(inner)) = values.first()
            {
                self.object(inner.clone(), path, depth + 1);
            }
        }
        Json::Object(fields)
    }
}
