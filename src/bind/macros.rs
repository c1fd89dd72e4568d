//! Declarations of userdata, of tables with fixed fields, and of choices between words.

/// `userdata!(Mask as "Mask")` makes a serde type into userdata, stored in postcard's format.
macro_rules! userdata {
    ($rust:ty as $name:literal) => {
        impl $crate::engine::UserData for $rust {
            const NAME: &'static str = $name;

            fn encode(&self) -> Vec<u8> {
                postcard::to_stdvec(self).expect("userdata holds only what postcard can write")
            }

            fn decode(bytes: &[u8]) -> Option<Self> {
                postcard::from_bytes(bytes).ok()
            }

            fn weight(&self) -> usize {
                let size = postcard::ser_flavors::Size::default();
                postcard::serialize_with_flavor(self, size).unwrap_or_default()
            }
        }
    };
}

/// Declares a struct that is a Lua table with documented fields.
///
/// `record!(input struct …)` can be an argument: an unknown field is an error, and a field with
/// `= default` or of an `Option` type may be left out. `record!(output struct …)` can be a result,
/// and `record!(both struct …)` either.
macro_rules! record {
    (input $($rest:tt)*) => { $crate::bind::record!(@declare "" $($rest)*); $crate::bind::record!(@from $($rest)*); };
    (output $($rest:tt)*) => { $crate::bind::record!(@declare "?" $($rest)*); $crate::bind::record!(@into $($rest)*); };
    (both $($rest:tt)*) => { $crate::bind::record!(input $($rest)*); $crate::bind::record!(@into $($rest)*); };
    // A result is always there, so it is `$stripped` of the mark that lets an argument be left out.
    (@declare $stripped:literal $vis:vis struct $rust:ident as $name:literal { $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(= $default:expr)?),* $(,)? }) => {
        $vis struct $rust { $($(#[doc = $doc])+ $vis $field: $type),* }

        impl $crate::bind::Typed for $rust {
            fn lua_type(types: &mut $crate::bind::Types) -> String {
                types.record($name, |types| vec![$((
                    stringify!($field).trim_start_matches("r#"),
                    <$type as $crate::bind::Typed>::lua_type(types),
                    !concat!("" $(, stringify!($default))?).is_empty(),
                    concat!($($doc),+),
                )),*]).replace($stripped, "")
            }
        }
    };
    (@from $vis:vis struct $rust:ident as $name:literal { $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(= $default:expr)?),* $(,)? }) => {
        impl $crate::bind::FromValue for $rust {
            fn from_value(value: $crate::engine::Value) -> $crate::diagnostic::Result<Self> {
                let mut table = $crate::bind::no_other_fields(value, &[$(stringify!($field).trim_start_matches("r#")),*])?;
                Ok(Self { $($field: $crate::bind::field(
                    &mut table,
                    stringify!($field).trim_start_matches("r#"),
                    $crate::bind::record!(@default $($default)?),
                )?),* })
            }
        }
    };
    (@into $vis:vis struct $rust:ident as $name:literal { $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(= $default:expr)?),* $(,)? }) => {
        impl $crate::bind::IntoValue for $rust {
            fn into_value(self) -> $crate::engine::Value {
                $crate::engine::Value::record([$((
                    stringify!($field).trim_start_matches("r#"),
                    $crate::bind::IntoValue::into_value(self.$field),
                )),*])
            }
        }
    };
    (@default) => { None };
    (@default $default:expr) => { Some(|| $default) };
}

/// `choice!(Filter { "nearest" => Filter::Nearest, … })` lets recipes name an enum's cases by words.
macro_rules! choice {
    ($rust:ty { $($word:literal => $case:path),+ $(,)? }) => {
        impl $crate::bind::Typed for $rust {
            fn lua_type(_: &mut $crate::bind::Types) -> String {
                [$(concat!('"', $word, '"')),+].join("|")
            }
        }

        impl $crate::bind::FromValue for $rust {
            fn from_value(value: $crate::engine::Value) -> $crate::diagnostic::Result<Self> {
                match <String as $crate::bind::FromValue>::from_value(value)?.as_str() {
                    $($word => Ok($case),)+
                    other => Err($crate::bind::unknown_name("choice", other, &[$($word),+])),
                }
            }
        }

        impl $crate::bind::IntoValue for $rust {
            fn into_value(self) -> $crate::engine::Value {
                $crate::engine::Value::text(match self { $($case => $word),+ })
            }
        }
    };
}

pub(crate) use {choice, record, userdata};
