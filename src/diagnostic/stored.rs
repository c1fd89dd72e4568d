//! A [`Diagnostic`] as JSON and in the cache.
//!
//! JSON leaves out the fields that are absent. The cache's format is positional, so it needs them
//! all.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Caller, Details, Diagnostic, Key, Severity, Subject};

/// Writes the named fields, each of which is an `Option`.
macro_rules! optional_fields {
    ($fields:ident, $is_positional:ident; $($name:literal: $value:expr),* $(,)?) => {
        $(if $is_positional || $value.is_some() {
            $fields.serialize_field($name, &$value)?;
        })*
    };
}

/// The fields of a diagnostic, in the order in which they are written.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Flat {
    severity: Severity,
    code: String,
    message: String,
    remedy: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    x: Option<u32>,
    y: Option<u32>,
    picture: Option<String>,
    picture_size: Option<[u32; 2]>,
    lon: Option<f64>,
    lat: Option<f64>,
    subject: Option<Subject>,
    related: Option<Vec<Subject>>,
    suggestion: Option<String>,
    consequences: Option<Vec<Diagnostic>>,
    callers: Option<Vec<Caller>>,
    step: Option<String>,
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_positional = !serializer.is_human_readable();
        let (lon, lat) = self.lon_lat().unzip();
        let mut fields = serializer.serialize_struct("Diagnostic", 19)?;
        fields.serialize_field("severity", &self.severity)?;
        fields.serialize_field("code", &self.code)?;
        fields.serialize_field("message", &self.message)?;
        optional_fields! { fields, is_positional;
            "remedy": self.remedy,
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "x": self.x,
            "y": self.y,
            "picture": self.other_picture(),
            "pictureSize": self.details.as_ref().and_then(|details| details.picture_size),
            "lon": lon,
            "lat": lat,
            "subject": self.subject(),
            "related": Some(self.related()).filter(|related| !related.is_empty()),
            "suggestion": self.suggestion(),
            "consequences": Some(self.consequences()).filter(|all| !all.is_empty()),
            "callers": Some(self.callers()).filter(|all| !all.is_empty()),
            "step": self.step(),
        }
        fields.end()
    }
}

// Not `From<Flat>`: with a second conversion into `Diagnostic`, `?` in closures cannot infer its
// type.
impl<'de> Deserialize<'de> for Diagnostic {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let flat = Flat::deserialize(deserializer)?;
        let Flat { severity, code, message, remedy, file, line, column, x, y, .. } = flat;
        let Flat { picture, picture_size, subject, suggestion, .. } = flat;
        let related = flat.related.unwrap_or_default();
        let consequences = flat.consequences.unwrap_or_default();
        let details = Details {
            subject,
            related,
            picture,
            picture_size,
            suggestion,
            consequences,
            callers: flat.callers.unwrap_or_default(),
            step: flat.step,
            ..Details::default()
        };
        let details = (details != Details::default()).then(|| Box::new(details));
        let code = code.into();
        let diagnostic = Self {
            severity,
            code,
            message,
            remedy,
            file,
            line,
            column,
            x,
            y,
            details,
            blame: None,
        };
        Ok(match flat.lon.zip(flat.lat) {
            Some(degrees) => diagnostic.at_lon_lat(degrees),
            None => diagnostic,
        })
    }
}

#[derive(Deserialize)]
struct FlatSubject {
    kind: String,
    id: Option<u32>,
    key: Option<String>,
}

impl Serialize for Subject {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_positional = !serializer.is_human_readable();
        let mut fields = serializer.serialize_struct("Subject", 3)?;
        fields.serialize_field("kind", &self.kind)?;
        optional_fields! { fields, is_positional; "id": self.key.id(), "key": self.key.name() }
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Subject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let FlatSubject { kind, id, key } = FlatSubject::deserialize(deserializer)?;
        Ok(Self::new(kind, id.map_or_else(|| Key::Name(key.unwrap_or_default()), Key::Id)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_leaves_out_absent_fields_and_the_cache_keeps_all() {
        let finding = Diagnostic::warning("A", "b").in_file("c.bmp").at_pixel(1, 2);
        let json = serde_json::to_string(&finding).unwrap();
        assert_eq!(
            json,
            r#"{"severity":"warning","code":"A","message":"b","file":"c.bmp","x":1,"y":2}"#
        );
        let detailed = (finding.clone().about("state", 3).involving("country", "GER"))
            .in_picture("d.bmp")
            .with_picture_size(4, 5)
            .at_lon_lat((-6.5, 35.9))
            .in_step("e")
            .suggest("widht", ["width"]);
        for finding in [finding, detailed] {
            let json = serde_json::to_string(&finding).unwrap();
            assert_eq!(serde_json::from_str::<Diagnostic>(&json).unwrap(), finding);
            let packed = postcard::to_stdvec(&finding).unwrap();
            assert_eq!(postcard::from_bytes::<Diagnostic>(&packed).unwrap(), finding);
        }
    }
}
