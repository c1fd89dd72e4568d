//! Carries a diagnostic through Lua as an error, and takes it out again.

use crate::diagnostic::Diagnostic;

/// Lua's message for a failed allocation.
pub(super) const NO_MEMORY: &str = "not enough memory";

pub(super) fn raise<T>(error: Diagnostic) -> mlua::Result<T> {
    Err(mlua::Error::external(error))
}

/// The diagnostic that an error carries, or one made from its text.
pub(super) fn diagnostic(error: &mlua::Error) -> Diagnostic {
    match error {
        mlua::Error::CallbackError { cause, .. } => diagnostic(cause),
        mlua::Error::MemoryError(_) => Diagnostic::error("LIMIT_MEMORY", NO_MEMORY),
        mlua::Error::RuntimeError(message) => Diagnostic::error(
            "LUA_ERROR",
            message.split("\nstack traceback:").next().unwrap_or(message),
        ),
        other => other
            .downcast_ref()
            .cloned()
            .unwrap_or_else(|| Diagnostic::error("LUA_ERROR", other.to_string())),
    }
}
