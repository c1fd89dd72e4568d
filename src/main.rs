//! The `icbm-run` command.

// The system allocator would take a quarter of the time of a build with many small steps.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    icbm_run::cli::main()
}
