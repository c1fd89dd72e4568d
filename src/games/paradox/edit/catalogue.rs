//! A game's kinds of operation, declared once for requests, their schema and the methods in
//! recipes.

use std::sync::Arc;

use serde_json::Value;

use super::request::{self, Fields, Request};
use super::{Apply, Catalogue, Editable, MapDraft, RewriteLog, RewritePlan, Workspace};
use crate::bind::schema;
use crate::diagnostic::{Diagnostic, Result};

/// Declares `catalogue`. Each line gives an operation's name, its type, the topics that it always
/// needs, and its description. The macro `$apply` applies one operation.
///
/// An operation that needs a topic only in some cases requires it when that case arises.
macro_rules! operations {
    ($game:ty, $apply:ident; $($kind:ident $operation:ty [$($topic:expr),*]: $doc:literal;)*) => {
        /// Adds every kind of operation to a catalogue.
        fn catalogue<C: Catalogue<$game>>(empty: C) -> C {
            empty$(.add::<$operation>(concat!(stringify!($kind), "(settings)"), $doc, |draft, operation| {
                draft.require(&[$($topic),*])?;
                $apply!($kind, draft, operation)?;
                draft.reload()
            }))*
        }
    };
}

pub(crate) use operations;

type Work<G> = Box<dyn FnOnce(&mut MapDraft<'_, G>) -> Result<()>>;

struct Kind<G: Editable> {
    name: &'static str,
    doc: &'static str,
    schema: fn() -> Value,
    parse: Box<dyn Fn(Value) -> Result<Work<G>>>,
}

impl<G: Editable> Catalogue<G> for Vec<Kind<G>> {
    fn add<T: Fields>(mut self, call: &'static str, doc: &'static str, apply: Apply<G, T>) -> Self {
        let parse = move |fields| -> Result<Work<G>> {
            let operation: T = request::parse(fields)?;
            Ok(Box::new(move |draft| apply(draft, operation)))
        };
        let name = call.trim_end_matches("(settings)");
        self.push(Kind { name, doc, schema: schema::of::<T>, parse: Box::new(parse) });
        self
    }
}

/// The JSON Schema of a request.
pub(crate) fn request_schema<G: Editable>() -> Value {
    Request::schema(G::catalogue(Vec::<Kind<G>>::new()).iter().map(|kind| {
        let mut schema = (kind.schema)();
        schema["description"] = kind.doc.into();
        (kind.name, schema)
    }))
}

/// Makes edits in memory, and checks the result. `scale` is the scale of the report's picture.
fn plan<G: Editable>(
    files: Workspace,
    scale: u32,
    edit: impl FnOnce(&mut MapDraft<G>) -> Result<()>,
) -> Result<RewritePlan> {
    let before = Arc::new(G::read(&files.original()?)?);
    let mut draft = MapDraft::new(files, before.clone(), RewriteLog::default());
    edit(&mut draft)?;
    draft.finish(&before, Some(scale))
}

/// Plans a request. The fields of all its operations are checked before the map is read.
pub(crate) fn plan_request<G: Editable>(
    files: Workspace,
    request: &Request,
) -> Result<RewritePlan> {
    let kinds = G::catalogue(Vec::<Kind<G>>::new());
    let names: Vec<_> = kinds.iter().map(|kind| kind.name).collect();
    let mut operations = Vec::new();
    for (head, fields) in request.split(&names)? {
        let kind = kinds.iter().find(|kind| kind.name == head.kind).expect("the kind is checked");
        let work = (kind.parse)(fields)
            .map_err(|error| of_operation(&head.id, G::restate(&head.kind, error)))?;
        operations.push((head, work));
    }
    plan::<G>(files, request.diff_scale.unwrap_or(1), |draft| {
        operations.into_iter().try_for_each(|(head, work)| {
            draft.log.meaning.extend(head.summary);
            work(draft).map_err(|error| of_operation(&head.id, error))
        })
    })
}

/// Applies one operation, which has a `kind` and its fields. After an error, the draft must be
/// discarded.
pub(crate) fn apply_operation<G: Editable>(
    draft: &mut MapDraft<G>,
    operation: &Value,
) -> Result<()> {
    let mut fields = operation.as_object().cloned().unwrap_or_default();
    let name = fields.shift_remove("kind").unwrap_or_default();
    let kinds = G::catalogue(Vec::<Kind<G>>::new());
    let unknown = || super::codes::REQUEST_INVALID.say(format!("there is no operation {name}"));
    let kind = kinds.iter().find(|kind| name == kind.name).ok_or_else(unknown)?;
    let work = (kind.parse)(fields.into())?;
    work(draft)
}

/// Plans the named repairs, or all if none is named.
pub(crate) fn plan_repairs<G: Editable>(files: Workspace, only: &[String]) -> Result<RewritePlan> {
    plan::<G>(files, 1, |draft| G::fix(draft, only))
}

fn of_operation(id: &str, error: Diagnostic) -> Diagnostic {
    error.concerning(&format!("operation `{id}`"))
}
