use num_bigint::BigUint;

use crate::proof::prove;
use crate::{Circuit, Error, Netlist, Op, Signal, Tree, rewrite};

/// `ranks` seeded weights, some of them zero, that add up to 2^`bits`.
fn weights(seed: u64, ranks: usize, bits: u32) -> Vec<u64> {
    let mut state = seed;
    let mut cut = |_| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 20) % (1 << bits)
    };
    let mut cuts: Vec<_> = (1..ranks).map(&mut cut).chain([0, 1 << bits]).collect();
    cuts.sort_unstable();
    cuts.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn tree(weights: &[u64]) -> Tree {
    Tree::new(&weights.iter().map(|&w| w.into()).collect::<Vec<_>>()).unwrap()
}

/// The circuit's rank for every input, whose bit i is input i.
fn ranks(circuit: &Circuit) -> Vec<u16> {
    let count = 1usize << circuit.inputs();
    let word = |first: usize| {
        let input = |i| (0..64).fold(0, |word, l| word | ((first + l) as u64 >> i & 1) << l);
        let outputs = circuit.evaluate(&(0..circuit.inputs()).map(input).collect::<Vec<_>>());
        (0..64).map(move |lane| {
            let bits = outputs.iter().rev();
            bits.fold(0, |rank, word| rank << 1 | (word >> lane & 1) as u16)
        })
    };
    (0..count).step_by(64).flat_map(word).take(count).collect()
}

fn forms(tree: &Tree) -> [Circuit; 4] {
    let two = Circuit::new(tree).unwrap();
    let slots = two.in_runs(tree).unwrap();
    let three = slots.three_input(tree).unwrap();
    [two, slots, three.in_slots(tree).unwrap(), three]
}

#[test]
fn every_form_gives_each_rank_its_weight() {
    let edges = [&[1][..], &[0, 0, 0, 8], &[1, 1], &[2, 0, 2], &[1; 64]].map(<[_]>::to_vec);
    let seeded = (0..60).map(|i| weights(i, 2 + (i * i % 90) as usize, 1 + i as u32 % 12));
    for weights in edges.into_iter().chain(seeded) {
        let tree = tree(&weights);
        let share = weights.iter().sum::<u64>() >> tree.depth();
        for circuit in forms(&tree) {
            let mut counts = vec![0; weights.len()];
            for (input, rank) in ranks(&circuit).into_iter().enumerate() {
                assert_eq!(rank, tree.walk_vartime(|i| input >> i & 1 == 1));
                counts[usize::from(rank)] += share;
            }
            assert_eq!(counts, weights);
        }
    }
}

#[test]
fn rewriting_factors_a_cone_unless_its_gates_have_other_readers() {
    for (outputs, gates) in [(1, 3), (2, 4)] {
        let mut net = Netlist::new(4);
        let [a, b, c, d] = [0, 1, 2, 3].map(Signal::Wire);
        let (left, right) = (net.and(a, b), net.and(a, c));
        let half = net.xor(d, left);
        let sum = net.xor(half, right);
        let long = Circuit(net.finish(&[sum, half][..outputs]));
        let short = Circuit(rewrite::shorten(&long.0));
        assert_eq!((ranks(&short), short.gates().len()), (ranks(&long), gates));
    }
}

#[test]
fn the_leaves_of_a_level_run_from_the_highest_rank() {
    let tree = tree(&[3, 2, 3]);
    let rank = |path: usize| tree.walk_vartime(|i| path >> (2 - i) & 1 == 1);
    assert_eq!([0, 1, 2, 3, 4, 5, 6, 7].map(rank), [2, 2, 1, 1, 0, 0, 2, 0]);
}

#[test]
fn the_proof_catches_every_wrong_gate() {
    let tree = tree(&weights(5, 9, 11));
    for circuit in forms(&tree) {
        let (right, mut caught) = (ranks(&circuit), 0);
        for (index, gate) in circuit.gates().iter().enumerate() {
            let (mut other_op, mut other_wire) = (circuit.clone(), circuit.clone());
            other_op.0.gates[index].op = match gate.op {
                Op::Ternary(table) => Op::Ternary(table ^ 1 << (index % 8)),
                Op::And => Op::Or,
                _ => Op::And,
            };
            other_wire.0.gates[index].from[0] = index % circuit.inputs();
            for wrong in [other_op, other_wire] {
                if ranks(&wrong) != right {
                    assert!(prove(&wrong.0, &tree).is_err(), "gate {index}");
                    caught += 1;
                }
            }
        }
        assert!(caught > circuit.gates().len());
    }
}

#[test]
fn the_proof_catches_a_fault_on_one_input_in_2_to_the_100() {
    // Only 99 ones and a zero give rank 1.
    let tree = Tree::new(&[(BigUint::from(1u8) << 100) - 1u8, 1u8.into()]).unwrap();
    for (wrong, verdict) in [
        (None, Ok(())),
        (Some(0), Err(Error::Unproved { group: 0 })),
        (Some(57), Err(Error::Unproved { group: 57 })),
    ] {
        let mut net = Netlist::new(100);
        let mut all = net.not(net.input(99));
        for i in (0..99).filter(|&i| Some(i) != wrong) {
            all = net.and(all, net.input(i));
        }
        assert_eq!(Circuit::from_netlist(net, &[all], &tree).map(drop), verdict);
    }
}

#[test]
fn bad_weights_are_refused() {
    let refusal = |weights: Vec<BigUint>| Tree::new(&weights).unwrap_err();
    let power = |bits: u32| BigUint::from(1u8) << bits;
    assert_eq!(refusal(vec![]), Error::Total);
    assert_eq!(refusal(vec![power(0), power(1)]), Error::Total);
    let too_large = Error::TooLarge {
        limits: [1024, 512, 40_000],
    };
    assert_eq!(refusal(vec![power(0); 2048]), too_large);
    assert_eq!(refusal(vec![power(600) - 1u8, power(0)]), too_large);
    let dense = [vec![power(200) - 1u8; 512], vec![power(9)]].concat();
    assert_eq!(refusal(dense), too_large);
}
