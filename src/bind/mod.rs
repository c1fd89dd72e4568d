//! Declares the Rust functions that recipes can call. Each is declared once: its Rust types both
//! check the arguments and produce the editor's definitions.

mod check;
mod conform;
mod convert;
mod data;
mod definitions;
pub(crate) mod encoding;
mod handler;
mod macros;
mod plain;
pub(crate) mod schema;
mod types;

use std::marker::PhantomData;
use std::sync::Arc;

pub(crate) use check::{blaming_value, chosen, expected, no_other_fields, path_part, unknown_name};
pub(crate) use conform::{Dialect, read};
pub(crate) use convert::{
    Bytes, Either, Entries, FromValue, IntoValue, Ref, Typed, field, plain_name,
};
pub(crate) use data::{Data, Shaped};
pub(crate) use definitions::definitions;
pub(crate) use handler::no_receiver;
use handler::{Edits, Free, Handler, Reads};
pub(crate) use macros::{attempt, choice, record, userdata};
pub(crate) use plain::{Plain, from_json};
pub(crate) use types::{Field, TypeOf, Types};

use crate::diagnostic::{Diagnostic, Result};
pub(crate) use crate::engine::{Job, Object, UserData, Value};

type Body =
    dyn Fn(&Job, Option<&mut Object>, &mut Arguments<'_>) -> Result<Vec<Value>> + Send + Sync;

/// A function, a method or a field of userdata.
#[derive(Clone)]
pub(crate) struct Function {
    pub name: &'static str,
    parameters: Vec<&'static str>,
    doc: &'static str,
    /// A method that changes its receiver. If it has no other result, it returns the receiver.
    pub edits: bool,
    /// The types of the parameters.
    types: &'static [TypeOf],
    results: &'static [TypeOf],
    body: Arc<Body>,
}

/// The arguments of one call, taken in order.
pub(crate) struct Arguments<'a> {
    function: &'a Function,
    values: std::vec::IntoIter<Value>,
    taken: usize,
}

impl Arguments<'_> {
    pub fn take<T: FromValue>(&mut self) -> Result<T> {
        match T::from_value(self.next_value()) {
            Err(error) => Err(self.in_parameter(error)),
            converted => converted,
        }
    }

    fn next_value(&mut self) -> Value {
        self.taken += 1;
        self.values.next().unwrap_or_default()
    }

    fn in_parameter(&self, error: Diagnostic) -> Diagnostic {
        error.within(self.function.parameters.get(self.taken - 1).unwrap_or(&"…"))
    }
}

impl Function {
    /// A function that reads its arguments itself, and so has no types for editors. `head` is the
    /// name and the parameters' names: `resize(width, height)`.
    pub fn untyped(
        head: &'static str,
        body: impl Fn(&Job, Option<&mut Object>, &mut Arguments<'_>) -> Result<Vec<Value>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self::declare(head, Box::new(body))
    }

    fn declare(head: &'static str, body: Box<Body>) -> Self {
        let (name, parameters) = head.split_once('(').unwrap_or((head, ""));
        let parameters =
            parameters.split([',', ')']).map(str::trim).filter(|name| !name.is_empty()).collect();
        Self {
            name,
            parameters,
            doc: "",
            edits: false,
            types: &[],
            results: &[],
            body: body.into(),
        }
    }

    fn typed(
        head: &'static str,
        doc: &'static str,
        [types, results]: [&'static [TypeOf]; 2],
        body: Box<Body>,
    ) -> Self {
        let function = Self::declare(head, body);
        assert_eq!(function.parameters.len(), types.len(), "`{head}` must name each parameter");
        Self { doc, types, results, ..function }
    }

    fn new<Kind, H: Handler<Kind>>(head: &'static str, doc: &'static str, handler: H) -> Self {
        let body: Box<Body> =
            Box::new(move |job, this, arguments| handler.call(job, this, arguments));
        Self::typed(head, doc, [H::PARAMETERS, H::RESULTS], body)
    }

    /// The name and the parameters.
    pub fn usage(&self) -> String {
        format!("{}({})", self.name, self.parameters.join(", "))
    }

    /// Checks the arguments and runs the function.
    pub fn call(
        &self,
        job: &Job,
        this: Option<&mut Object>,
        values: Vec<Value>,
    ) -> Result<Vec<Value>> {
        // Lua passes on every result of a call in the last argument (such as `gsub`'s count), so
        // only an extra table or userdata is certainly a mistake.
        let mut surplus = values.iter().skip(self.parameters.len());
        if let Some(extra) =
            surplus.find(|value| matches!(value, Value::Table(_) | Value::Object(_)))
        {
            let message = format!("{}: one argument too many: {}", self.usage(), extra.describe());
            return Err(Diagnostic::error("RECIPE_ARGUMENT", message).remedy("remove it"));
        }
        (self.body)(
            job,
            this,
            &mut Arguments { function: self, values: values.into_iter(), taken: 0 },
        )
    }
}

/// The fields and methods of one kind of userdata.
#[derive(Clone)]
pub(crate) struct ClassInfo {
    pub name: &'static str,
    doc: &'static str,
    pub fields: Vec<Function>,
    pub methods: Vec<Function>,
    /// Methods that editors and the reference leave out.
    unlisted: &'static [&'static str],
    pub decode: fn(&[u8]) -> Option<Object>,
}

/// Declares the fields and methods of the userdata `T`.
pub(crate) struct Class<T>(ClassInfo, PhantomData<T>);

impl<T: UserData> Class<T> {
    pub fn new(doc: &'static str) -> Self {
        let decode = |bytes: &[u8]| T::decode(bytes).map(Object::new);
        Self(
            ClassInfo {
                name: T::NAME,
                doc,
                fields: Vec::new(),
                methods: Vec::new(),
                unlisted: &[],
                decode,
            },
            PhantomData,
        )
    }

    pub fn info(&mut self) -> &mut ClassInfo {
        &mut self.0
    }

    /// Leaves some methods out of the editor's definitions and the reference. They still work.
    pub fn unlisted(mut self, methods: &'static [&'static str]) -> Self {
        self.0.unlisted = methods;
        self
    }

    /// A read-only field: `value.name`.
    pub fn field<R: IntoValue + 'static>(
        mut self,
        name: &'static str,
        doc: &'static str,
        get: fn(&T) -> R,
    ) -> Self {
        self.0.fields.push(Function::new::<Reads<T, fn() -> R>, _>(
            name,
            doc,
            move |_: &Job, this: &T| Ok(get(this)),
        ));
        self
    }

    /// A method `fn(&Job, &T, arguments…) -> Result<R>`.
    pub fn method<S>(
        mut self,
        head: &'static str,
        doc: &'static str,
        handler: impl Handler<Reads<T, S>>,
    ) -> Self {
        self.0.methods.push(Function::new(head, doc, handler));
        self
    }

    /// A method `fn(&Job, &mut T, arguments…) -> Result<R>`. No other step sees the change.
    pub fn edit<S>(
        mut self,
        head: &'static str,
        doc: &'static str,
        handler: impl Handler<Edits<T, S>>,
    ) -> Self {
        self.0.methods.push(Function { edits: true, ..Function::new(head, doc, handler) });
        self
    }
}

/// What `require "name"` gives.
#[derive(Clone)]
pub(crate) struct Module {
    pub name: &'static str,
    doc: &'static str,
    /// Markdown for the reference, whose fenced blocks the manual's test runs.
    example: &'static str,
    /// Also present as a global, without `require`.
    pub is_global: bool,
    pub functions: Vec<Function>,
    pub classes: Vec<ClassInfo>,
}

impl Module {
    pub fn new(name: &'static str, doc: &'static str) -> Self {
        Self {
            name,
            doc,
            example: "",
            is_global: false,
            functions: Vec::new(),
            classes: Vec::new(),
        }
    }

    pub fn global(name: &'static str, doc: &'static str) -> Self {
        Self { is_global: true, ..Self::new(name, doc) }
    }

    pub fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    /// A function `fn(&Job, arguments…) -> Result<R>`. `R` may be `()` or a pair.
    pub fn function<S>(
        mut self,
        head: &'static str,
        doc: &'static str,
        handler: impl Handler<Free<S>>,
    ) -> Self {
        self.functions.push(Function::new(head, doc, handler));
        self
    }

    pub fn class<T>(mut self, class: Class<T>) -> Self {
        self.classes.push(class.0);
        self
    }
}
