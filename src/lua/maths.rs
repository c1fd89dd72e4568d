//! Replaces the system's maths library, whose last digits differ between systems, with `libm`.

use mlua::{Lua, Table};

/// Lua's C code calls `pow` for the `^` operator, also while it folds constants, and has no hook
/// for it. The linker takes this definition in place of the system's.
#[expect(unsafe_code, reason = "only the linker can replace the function behind `^`")]
// SAFETY: it has the signature and the meaning of C's `pow`.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

fn number(lua: &Lua, function: &str, value: mlua::Value) -> mlua::Result<f64> {
    let kind = value.type_name();
    lua.coerce_number(value)?.ok_or_else(|| {
        mlua::Error::runtime(format!("bad argument to '{function}' (number expected, got {kind})"))
    })
}

/// Replaces those functions of the `math` table whose results are not exact.
pub(super) fn make_portable(lua: &Lua) -> mlua::Result<()> {
    let math: Table = lua.globals().raw_get("math")?;
    let unary = [
        ("sin", libm::sin as fn(f64) -> f64),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("exp", libm::exp),
        ("sinh", libm::sinh),
        ("cosh", libm::cosh),
        ("tanh", libm::tanh),
        ("log10", libm::log10),
    ];
    for (name, function) in unary {
        math.raw_set(name, lua.create_function(move |lua, x| number(lua, name, x).map(function))?)?;
    }
    math.raw_set(
        "atan",
        lua.create_function(|lua, (y, x): (mlua::Value, Option<f64>)| {
            Ok(libm::atan2(number(lua, "atan", y)?, x.unwrap_or(1.0)))
        })?,
    )?;
    let log = |lua: &Lua, (x, base): (mlua::Value, Option<f64>)| {
        let x = number(lua, "log", x)?;
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    };
    math.raw_set("log", lua.create_function(log)?)
}
