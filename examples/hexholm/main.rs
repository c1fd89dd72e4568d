//! A build tool for a fourth game, made from outside the crate.
//!
//!     cargo run --example hexholm -- examples/hexholm/build.lua build/hexholm

mod format;

use std::process::ExitCode;

use icbm_run::{Cache, Event, Host};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [recipe, out] = &arguments[..] else {
        eprintln!("usage: hexholm RECIPE OUT");
        return ExitCode::from(2);
    };
    let report = Host::new(recipe, out)
        .module(format::module())
        .cache(Cache::new("build/hexholm-cache"))
        .on_event(|event| {
            if let Event::Finished(step) = event {
                println!("{:?}: {}", step.status, step.name);
            }
        })
        .build();
    report.diagnostics.iter().for_each(|finding| eprintln!("{finding}"));
    if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
