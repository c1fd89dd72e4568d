#![no_main]

use icbm_run_fuzz::{run, sidecars, start};

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| run(sidecars, bytes));
