//! Every plan passes one gate, whatever it is built for.

use isogauss::internal::{Tables, Target, build_for, methods_for};
use isogauss::{Builder, ErrorKind, Method};

use crate::sigma;

const TARGETS: [Target; 5] = [
    Target::Library,
    Target::C,
    Target::Rust,
    Target::Verilog,
    Target::VerilogSerial,
];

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

fn working_bytes(builder: &Builder) -> usize {
    let gaussian = builder.build().unwrap();
    gaussian.certificate().working_bytes().unwrap()
}

#[test]
fn auto_keeps_to_the_working_memory() {
    for (width, bytes, method) in [
        (19600, 1 << 20, Method::Spline),
        (19600, 8192, Method::Ziggurat),
        (19600, 2048, Method::Ziggurat),
        (19600, 1024, Method::ZigguratSimple),
        (2, 2048, Method::Cdt),
    ] {
        let builder = sigma(width).max_working_bytes(bytes);
        assert_eq!(builder.build().unwrap().method(), method, "{bytes}");
        assert!(working_bytes(&builder) <= bytes);
    }
    let both = sigma(19600).max_working_bytes(2048).max_table_bytes(200);
    assert!(both.build().unwrap().certificate().table_bytes() <= 200);
    assert!(working_bytes(&both) <= 2048);
}

#[test]
fn advice_on_working_memory_gives_a_budget_that_works() {
    for law in [
        sigma(19600),
        sigma(3).center("1/3"),
        sigma("2^40").precision(16),
        sigma(215).min(0).step(3),
    ] {
        let error = law.clone().max_working_bytes(100).build().unwrap_err();
        let error = error.to_string();
        let (_, advice) = error.split_once("100 working bytes; allow ").expect(&error);
        let bytes = advice.split(' ').next().unwrap().parse().unwrap();
        assert!(working_bytes(&law.max_working_bytes(bytes)) <= bytes);
    }
}

#[test]
fn a_named_method_meets_the_working_memory_unchanged_or_is_refused() {
    let named = sigma(19600).method(Method::Ziggurat);
    let (bytes, limit) = (working_bytes(&named), Builder::max_working_bytes);
    assert_eq!(working_bytes(&limit(named.clone(), bytes)), bytes);
    for (builder, target, cause) in [
        (
            limit(named, bytes - 1),
            Target::C,
            "32 rectangles and 255 trials",
        ),
        (limit(sigma(3), bytes), Target::Verilog, "takes no budget"),
        (
            limit(sigma(3).method(Method::CdtVartime), bytes),
            Target::Library,
            "cannot be generated",
        ),
    ] {
        let error = build_for(&builder, target).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
