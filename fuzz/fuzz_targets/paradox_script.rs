#![no_main]

use icbm_run_fuzz::{paradox_script, run, start};

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| run(paradox_script, bytes));
