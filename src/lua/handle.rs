//! A step's handle in Lua, which refuses to be used as the step's value.

use mlua::{AnyUserData, MetaMethod, MultiValue, UserDataFields, UserDataMethods};

use super::raising::raise;
use crate::diagnostic::Diagnostic;

/// The field of all userdata and of steps that holds the name of the type.
pub(super) const TYPE_NAME: &str = "type_name";

/// What `step` returns.
pub(super) struct Handle(pub std::sync::Arc<str>);

impl Handle {
    fn misused<T>(&self) -> mlua::Result<T> {
        let error = Diagnostic::error(
            "RECIPE_HANDLE",
            format!("this is the step `{}` itself, not its value", self.0),
        );
        raise(error.remedy("list it among the needs, and take its value as an argument: `step(\"b\", { a }, function(value) … end)`"))
    }
}

impl mlua::UserData for Handle {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field(MetaMethod::Type, "step");
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |_, this, key: mlua::Value| {
            match key.as_string() {
                Some(key) if key == "name" => Ok(this.0.to_string()),
                Some(key) if key == TYPE_NAME => Ok("Step".to_owned()),
                _ => this.misused(),
            }
        });
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| Ok(format!("step {}", this.0)));
        methods.add_meta_function(MetaMethod::Eq, |_, (a, b): (AnyUserData, AnyUserData)| {
            let name =
                |data: &AnyUserData| data.borrow::<Self>().map(|handle| handle.0.clone()).ok();
            Ok(name(&a) == name(&b))
        });
        for operator in [
            MetaMethod::Call,
            MetaMethod::Concat,
            MetaMethod::Len,
            MetaMethod::Pairs,
            MetaMethod::Add,
            MetaMethod::Sub,
            MetaMethod::Mul,
            MetaMethod::Div,
        ] {
            methods.add_meta_function(operator, |_, operands: MultiValue| {
                operands
                    .iter()
                    .find_map(|operand| operand.as_userdata()?.borrow::<Self>().ok())
                    .map_or(Ok(()), |handle| handle.misused())
            });
        }
    }
}
