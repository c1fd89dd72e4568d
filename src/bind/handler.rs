//! Lets an ordinary Rust function of up to six parameters be a binding.

use std::marker::PhantomData;

use super::{Arguments, FromValue, IntoValue, Job, Object, TypeOf, UserData, Value, attempt};
use crate::diagnostic::{Diagnostic, Result};

/// What a function returns: nothing, one value or two.
pub(crate) trait Results {
    const TYPES: &'static [TypeOf];

    fn push_to(self, values: &mut Vec<Value>);
}

impl Results for () {
    const TYPES: &'static [TypeOf] = &[];

    fn push_to(self, _: &mut Vec<Value>) {}
}

impl<T: IntoValue> Results for T {
    const TYPES: &'static [TypeOf] = &[T::lua_type];

    fn push_to(self, values: &mut Vec<Value>) {
        values.push(self.into_value());
    }
}

impl<A: IntoValue, B: IntoValue> Results for (A, B) {
    const TYPES: &'static [TypeOf] = &[A::lua_type, B::lua_type];

    fn push_to(self, values: &mut Vec<Value>) {
        values.push(self.0.into_value());
        values.push(self.1.into_value());
    }
}

/// The kinds of handler; `S` is the signature, as a `fn` type.
pub(crate) struct Free<S>(PhantomData<S>);
pub(crate) struct Reads<T, S>(PhantomData<(T, S)>);
pub(crate) struct Edits<T, S>(PhantomData<(T, S)>);

pub(crate) trait Handler<Kind>: Send + Sync + 'static {
    const PARAMETERS: &'static [TypeOf];
    const RESULTS: &'static [TypeOf];

    fn call(
        &self,
        job: &Job,
        this: Option<&mut Object>,
        arguments: &mut Arguments<'_>,
    ) -> Result<Vec<Value>>;
}

pub(crate) fn no_receiver(class: &str, arguments: &Arguments<'_>) -> Diagnostic {
    let name = arguments.function.name;
    Diagnostic::error("RECIPE_ARGUMENT", format!("`{name}` is a method of {class}"))
        .remedy(format!("call it with a colon: `value:{name}(…)`"))
}

fn read<'a, T: UserData>(this: Option<&'a mut Object>, arguments: &Arguments<'_>) -> Result<&'a T> {
    this.and_then(|this| Object::get(this)).ok_or_else(|| no_receiver(T::NAME, arguments))
}

fn edit<'a, T: UserData>(
    this: Option<&'a mut Object>,
    arguments: &Arguments<'_>,
) -> Result<&'a mut T> {
    this.and_then(Object::get_mut).ok_or_else(|| no_receiver(T::NAME, arguments))
}

macro_rules! handler {
    ($kind:ident $(<$t:ident>($receiver:ty, $borrow:ident))?, $($a:ident)*) => {
        impl<F, R: Results, $($t: UserData,)? $($a: FromValue),*> Handler<$kind<$($t,)? fn($($a),*) -> R>> for F
        where
            F: Fn(&Job, $($receiver,)? $($a),*) -> Result<R> + Send + Sync + 'static,
        {
            const PARAMETERS: &'static [TypeOf] = &[$($a::lua_type),*];
            const RESULTS: &'static [TypeOf] = R::TYPES;

            fn call(&self, job: &Job, _this: Option<&mut Object>, _arguments: &mut Arguments<'_>) -> Result<Vec<Value>> {
                let results = attempt!(self(
                    job,
                    $(attempt!($borrow::<$t>(_this, _arguments)),)?
                    $(attempt!(_arguments.take::<$a>())),*
                ));
                let mut values = Vec::new();
                results.push_to(&mut values);
                Ok(values)
            }
        }
    };
}

macro_rules! handlers {
    ($([$($a:ident)*])*) => {$(
        handler!(Free, $($a)*);
        handler!(Reads<T>(&T, read), $($a)*);
        handler!(Edits<T>(&mut T, edit), $($a)*);
    )*};
}

handlers!([] [A] [A B] [A B C] [A B C D] [A B C D E] [A B C D E G]);
