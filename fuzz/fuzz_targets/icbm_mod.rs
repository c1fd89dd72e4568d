#![no_main]

use icbm_run_fuzz::{icbm_mod, run, start};

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| run(icbm_mod, bytes));
