//! The `icbm-run` command.

fn main() -> std::process::ExitCode {
    icbm_run::cli::main()
}
