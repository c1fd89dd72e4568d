#![no_main]

use icbm_run_fuzz::{icbm_binary, run, start};

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| run(icbm_binary, bytes));
