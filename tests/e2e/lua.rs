//! Runs the recipes in `tests/lua`, whose steps assert what the Lua API does.

use icbm_run::{Host, Status};

fn passes(name: &str) {
    let out = tempfile::tempdir().unwrap();
    let report =
        Host::new(format!("{}/tests/lua/{name}.lua", env!("CARGO_MANIFEST_DIR")), out.path())
            .build();
    assert!(
        report.ok,
        "{}",
        report.diagnostics.iter().map(|finding| format!("{finding}\n")).collect::<String>()
    );
    assert!(report.steps.iter().any(|step| step.status == Status::Built), "{name}.lua ran no step");
}

macro_rules! recipes {
    ($($name:ident,)*) => {$(
        #[test]
        fn $name() {
            passes(stringify!($name));
        }
    )*};
}

recipes! {
    // One recipe a line.
    closures,
    drawing,
    icbm,
    language,
    pictures,
    scripts,
    settings,
}
