#![no_main]

libfuzzer_sys::fuzz_target!(init: icbm_run_fuzz::start(), |bytes: &[u8]| icbm_run_fuzz::requests(bytes));
