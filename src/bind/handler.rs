//! Lets an ordinary Rust function of up to six parameters be a binding.

use std::marker::PhantomData;

use super::{Arguments, FromValue, IntoValue, Job, Object, Types, UserData, Value};
use crate::diagnostic::{Diagnostic, Result};

/// The LuaLS types of a function.
pub(crate) struct Signature {
    pub parameters: Vec<String>,
    pub results: Vec<String>,
}

/// What a function gives back: nothing, one value or two.
pub(crate) trait Results {
    fn types(types: &mut Types) -> Vec<String>;
    fn into_values(self) -> Vec<Value>;
}

impl Results for () {
    fn types(_: &mut Types) -> Vec<String> {
        Vec::new()
    }

    fn into_values(self) -> Vec<Value> {
        Vec::new()
    }
}

impl<T: IntoValue> Results for T {
    fn types(types: &mut Types) -> Vec<String> {
        vec![T::lua_type(types)]
    }

    fn into_values(self) -> Vec<Value> {
        vec![self.into_value()]
    }
}

impl<A: IntoValue, B: IntoValue> Results for (A, B) {
    fn types(types: &mut Types) -> Vec<String> {
        vec![A::lua_type(types), B::lua_type(types)]
    }

    fn into_values(self) -> Vec<Value> {
        vec![self.0.into_value(), self.1.into_value()]
    }
}

/// The kinds of handler; `S` is the signature, as a `fn` type.
pub(crate) struct Free<S>(PhantomData<S>);
pub(crate) struct Reads<T, S>(PhantomData<(T, S)>);
pub(crate) struct Edits<T, S>(PhantomData<(T, S)>);

pub(crate) trait Handler<Kind>: Send + Sync + 'static {
    const ARITY: usize;

    fn signature(types: &mut Types) -> Signature;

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

macro_rules! handler {
    ($kind:ident $(<$t:ident>($receiver:ty, $borrow:expr))?, $($a:ident)*) => {
        impl<F, R: Results, $($t: UserData,)? $($a: FromValue),*> Handler<$kind<$($t,)? fn($($a),*) -> R>> for F
        where
            F: Fn(&Job, $($receiver,)? $($a),*) -> Result<R> + Send + Sync + 'static,
        {
            const ARITY: usize = <[&str]>::len(&[$(stringify!($a)),*]);

            fn signature(types: &mut Types) -> Signature {
                Signature { parameters: vec![$($a::lua_type(types)),*], results: R::types(types) }
            }

            fn call(&self, job: &Job, _this: Option<&mut Object>, _arguments: &mut Arguments<'_>) -> Result<Vec<Value>> {
                self(
                    job,
                    $(_this.and_then($borrow).ok_or_else(|| no_receiver($t::NAME, _arguments))?,)?
                    $(_arguments.take::<$a>()?),*
                )
                .map(R::into_values)
            }
        }
    };
}

macro_rules! handlers {
    ($([$($a:ident)*])*) => {$(
        handler!(Free, $($a)*);
        handler!(Reads<T>(&T, |this| Object::get(this)), $($a)*);
        handler!(Edits<T>(&mut T, Object::get_mut), $($a)*);
    )*};
}

handlers!([] [A] [A B] [A B C] [A B C D] [A B C D E] [A B C D E G]);
