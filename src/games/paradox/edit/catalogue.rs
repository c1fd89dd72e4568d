//! A game's kinds of operation, declared once for requests, their schema and the methods in recipes.

use serde_json::Value;

use super::request::{self, Fields, Head, Request, concerning};
use super::schema::{self, Dialect};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::Game;

/// Makes one edit. After an error the draft is of no further use.
pub(crate) type Apply<G, T> = fn(&mut <G as Game>::Draft<'_>, T) -> Result<()>;

/// Something that is built up from every kind of operation.
pub(crate) trait Catalogue<G: Game> {
    /// `call` is the kind's name followed by `(settings)`.
    fn add<T: Fields>(self, call: &'static str, doc: &'static str, apply: Apply<G, T>) -> Self;
}

/// Declares `catalogue`, from a line for each kind. The macro `$apply` turns the name of a kind
/// into its [`Apply`].
macro_rules! operations {
    ($game:ty, $apply:ident; $($kind:ident $operation:ty: $doc:literal;)*) => {
        /// Adds every kind of operation to a catalogue.
        pub(super) fn catalogue<C: $crate::games::paradox::edit::catalogue::Catalogue<$game>>(empty: C) -> C {
            empty$(.add::<$operation>(concat!(stringify!($kind), "(settings)"), $doc, $apply!($kind)))*
        }
    };
}

pub(crate) use operations;

type Work<G> = Box<dyn FnOnce(&mut <G as Game>::Draft<'_>) -> Result<()>>;

struct Kind<G: Game> {
    name: &'static str,
    doc: &'static str,
    schema: fn() -> Value,
    parse: Box<dyn Fn(Value) -> Result<Work<G>>>,
}

impl<G: Game> Catalogue<G> for Vec<Kind<G>> {
    fn add<T: Fields>(mut self, call: &'static str, doc: &'static str, apply: Apply<G, T>) -> Self {
        let parse = move |fields| -> Result<Work<G>> {
            let operation: T = request::parse(fields, Dialect::Json)?;
            Ok(Box::new(move |draft| apply(draft, operation)))
        };
        let name = call.trim_end_matches("(settings)");
        self.push(Kind { name, doc, schema: schema::of::<T>, parse: Box::new(parse) });
        self
    }
}

/// The JSON Schema of a request.
pub(crate) fn request_schema<G: Game>() -> Value {
    Request::schema(G::catalogue(Vec::<Kind<G>>::new()).iter().map(|kind| {
        let mut schema = (kind.schema)();
        schema["description"] = kind.doc.into();
        (kind.name, schema)
    }))
}

/// That schema as a file, with its name.
pub(crate) fn schema_file<G: Game>() -> (&'static str, Vec<u8>) {
    ("request.schema.json", format!("{:#}\n", request_schema::<G>()).into_bytes())
}

/// An operation of a request, whose fields are sound.
pub(crate) struct Step<G: Game> {
    pub head: Head,
    work: Work<G>,
}

impl<G: Game> Step<G> {
    /// Every operation of a request. `refine` may restate the refusal of one kind's fields.
    pub fn all(request: &Request, refine: fn(&str, Diagnostic) -> Diagnostic) -> Result<Vec<Self>> {
        let kinds = G::catalogue(Vec::<Kind<G>>::new());
        let step = |(head, fields): (Head, Value)| {
            let kind = kinds.iter().find(|kind| kind.name == head.kind);
            let work = (kind.expect("the kind is checked").parse)(fields)
                .map_err(|error| of_operation(&head.id, refine(&head.kind, error)))?;
            Ok(Self { head, work })
        };
        let names: Vec<_> = kinds.iter().map(|kind| kind.name).collect();
        request.split(&names)?.into_iter().map(step).collect()
    }

    pub fn apply(self, draft: &mut G::Draft<'_>) -> Result<()> {
        (self.work)(draft).map_err(|error| of_operation(&self.head.id, error))
    }
}

fn of_operation(id: &str, error: Diagnostic) -> Diagnostic {
    concerning(&format!("operation `{id}`"), error)
}
