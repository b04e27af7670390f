//! Every plan passes one gate, whatever it is built for.

use isogauss::internal::{Tables, Target, build_for, methods_for};
use isogauss::{ErrorKind, Method};

use crate::sigma;

const TARGETS: [Target; 4] = [Target::Library, Target::C, Target::Rust, Target::Verilog];

#[test]
fn a_chain_of_cumulative_tables_refuses_other_methods_options() {
    let cdt = sigma(215).precision(32).method(Method::Cdt);
    let chain = build_for(&cdt, Target::Verilog).unwrap();
    assert!(matches!(chain.certificate().tables(), Tables::CdtChain(_)));
    let law = || cdt.clone();
    for target in TARGETS {
        for builder in [
            law().rounds(3),
            law().rectangles(8),
            law().factor(1),
            law().masked_scan(true),
        ] {
            let error = build_for(&builder, target).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Invalid);
            assert!(error.to_string().contains("cdt takes no"), "{error}");
        }
    }
}

#[test]
fn advice_names_a_method_that_the_target_has_and_a_budget_that_works() {
    let law = sigma(215).precision(16);
    for target in TARGETS {
        let small = law.clone().method(Method::Cdt).max_table_bytes(10);
        let error = build_for(&small, target).unwrap_err().to_string();
        let (_, advice) = error.split_once("that works is ").expect(&error);
        let words: Vec<_> = advice.split([',', ' ']).collect();
        let (bytes, method) = (words[0].parse().unwrap(), words[3].parse().unwrap());
        assert!(methods_for(target).contains(&method), "{error}");
        assert!(build_for(&law.clone().max_table_bytes(bytes), target).is_ok());
        assert!(build_for(&law.clone().max_table_bytes(bytes - 1), target).is_err());
    }
}

#[test]
fn an_option_can_be_taken_back() {
    let builder = sigma(3).rounds(2).masked_scan(true);
    assert!(builder.rounds(None).masked_scan(false).build().is_ok());
}
