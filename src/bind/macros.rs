//! Declarations of userdata, of tables with fixed fields, and of choices between words.

/// `userdata!(Mask as "Mask")` makes a serde type into userdata, stored in postcard's format.
macro_rules! userdata {
    ($rust:ty as $name:literal) => {
        impl $crate::engine::UserData for $rust {
            const NAME: &'static str = $name;

            fn encode(&self) -> Vec<u8> {
                $crate::bind::encoding::encode(self)
            }

            fn decode(bytes: &[u8]) -> Option<Self> {
                postcard::from_bytes(bytes).ok()
            }

            fn weight(&self) -> usize {
                $crate::bind::encoding::length(self)
            }
        }
    };
}

/// Declares a struct that is a Lua table with documented fields.
///
/// `record!(input struct …)` can be an argument: an unknown field is an error, and a field with
/// `= default` or of an `Option` type may be left out. `record!(output struct …)` can be a result,
/// and `record!(both struct …)` either. `input impl …` and `output impl …` do the same for an
/// existing struct.
macro_rules! record {
    (input impl $($rest:tt)*) => { $crate::bind::record!(@typed true struct $($rest)*); $crate::bind::record!(@from struct $($rest)*); };
    (input $($rest:tt)*) => { $crate::bind::record!(@declare $($rest)*); $crate::bind::record!(@typed true $($rest)*); $crate::bind::record!(@from $($rest)*); };
    (output impl $($rest:tt)*) => { $crate::bind::record!(@typed false struct $($rest)*); $crate::bind::record!(@into struct $($rest)*); };
    (output $($rest:tt)*) => { $crate::bind::record!(@declare $($rest)*); $crate::bind::record!(@typed false $($rest)*); $crate::bind::record!(@into $($rest)*); };
    (both $($rest:tt)*) => { $crate::bind::record!(input $($rest)*); $crate::bind::record!(@into $($rest)*); };
    (@declare $vis:vis struct $rust:ident as $name:literal { $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(= $default:expr)?),* $(,)? }) => {
        $vis struct $rust { $($(#[doc = $doc])+ $vis $field: $type),* }
    };
    (@typed $is_argument:literal $vis:vis struct $rust:ident as $name:literal { $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(= $default:expr)?),* $(,)? }) => {
        impl $crate::bind::Typed for $rust {
            fn lua_type(types: &mut $crate::bind::Types) -> String {
                const FIELDS: &[$crate::bind::Field] = &[$((
                    $crate::bind::plain_name(stringify!($field)),
                    <$type as $crate::bind::Typed>::lua_type,
                    !concat!("" $(, stringify!($default))?).is_empty(),
                    concat!($($doc),+),
                )),*];
                types.record($name, FIELDS, $is_argument)
            }
        }
    };
    (@from $vis:vis struct $rust:ident as $name:literal { $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(= $default:expr)?),* $(,)? }) => {
        impl $crate::bind::FromValue for $rust {
            fn from_value(value: $crate::engine::Value) -> $crate::diagnostic::Result<Self> {
                const NAMES: &[&str] = &[$($crate::bind::plain_name(stringify!($field))),*];
                let mut table = $crate::bind::no_other_fields(value, NAMES)?;
                Ok(Self { $($field: $crate::bind::attempt!($crate::bind::field(
                    &mut table,
                    $crate::bind::plain_name(stringify!($field)),
                    $crate::bind::record!(@default $($default)?),
                ))),* })
            }
        }
    };
    (@into $vis:vis struct $rust:ident as $name:literal { $($(#[doc = $doc:literal])+ $field:ident: $type:ty $(= $default:expr)?),* $(,)? }) => {
        impl $crate::bind::IntoValue for $rust {
            fn into_value(self) -> $crate::engine::Value {
                let mut entries = $crate::bind::Entries::default();
                $(entries.add_field(
                    $crate::bind::plain_name(stringify!($field)),
                    $crate::bind::IntoValue::into_value(self.$field),
                );)*
                entries.finish()
            }
        }
    };
    (@default) => { None };
    (@default $default:expr) => { Some(|| $default) };
}

/// `choice!(Filter { "nearest" => Filter::Nearest, … })` lets recipes name an enum's cases by
/// words.
macro_rules! choice {
    ($rust:ty { $($word:literal => $case:path),+ $(,)? }) => {
        impl $crate::bind::Typed for $rust {
            fn lua_type(_: &mut $crate::bind::Types) -> String {
                [$(concat!('"', $word, '"')),+].join("|")
            }
        }

        impl $crate::bind::FromValue for $rust {
            fn from_value(value: $crate::engine::Value) -> $crate::diagnostic::Result<Self> {
                const CASES: &[fn() -> $rust] = &[$(|| $case),+];
                Ok(CASES[$crate::bind::chosen(value, &[$($word),+])?]())
            }
        }

        impl $crate::bind::IntoValue for $rust {
            fn into_value(self) -> $crate::engine::Value {
                $crate::engine::Value::text(match self { $($case => $word),+ })
            }
        }
    };
}

/// Like `?`, but without the two extra functions that `?` instantiates for each type that a binding
/// takes.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

pub(crate) use {attempt, choice, record, userdata};
